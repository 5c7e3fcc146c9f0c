import hashlib
import json
from dataclasses import replace
from xml.etree import ElementTree

import openpyxl
import pytest

import topictk
from tests.export.figures import write_figures_as_data
from tests.report.made import AWKWARD, SECRET, labelled, results_of, rich, texts
from tests.support import everything_in
from topictk.core.errors import InputError
from topictk.export import build as export
from topictk.export import workbook
from topictk.export.build import export_run
from topictk.export.latex import latex_table
from topictk.export.table import PaperTable
from topictk.store.outputs import EXPORT_LIST, Outputs


def private():
    config = {"corpus": {"path": ["/home/someone/My Study/notes.csv"]}, "output": "runs/planted"}
    return replace(
        rich(),
        sweeps={"soft": rich().sweeps["soft"]},
        config=config,
        notes=[f"/home/someone/My Study/notes.csv: Row 3 has {SECRET!r}."],
        failures=[f"soft: a fit failed at k = 5. KeyError: {SECRET} in /home/someone/plugin.py"],
    )


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    return folder, export_run(private(), folder)


def sheets(path):
    return {sheet.title: list(sheet.values) for sheet in openpyxl.load_workbook(path)}


def test_each_figure_comes_in_three_formats_with_users_text_as_text(exported):
    folder, files = exported
    assert set(files) == {path for path in folder.rglob("*") if path.is_file() and path.name != EXPORT_LIST}
    figures = [path for path in files if path.suffix == ".svg"]
    assert {"topics", "map", "scores", "trends", "view-links"} <= {path.stem for path in figures}
    for path in figures:
        assert path.with_suffix(".png").read_bytes().startswith(b"\x89PNG")
        assert path.with_suffix(".pdf").read_bytes().startswith(b"%PDF")
    for name in ("topics", "view-links", "view-drift"):
        drawn = ElementTree.parse(folder / "soft" / "figures" / f"{name}.svg").getroot()
        assert "</script><b id=raw>" in "".join(drawn.itertext())


def test_a_workbook_too_large_to_send_to_another_process_is_the_same(exported, tmp_path, monkeypatch):
    write_figures_as_data(monkeypatch)
    monkeypatch.setattr(export, "_MOST_SENT", 0)
    export_run(private(), tmp_path)
    assert sheets(tmp_path / "topics.xlsx") == sheets(exported[0] / "topics.xlsx")


def test_by_default_there_is_no_text_and_no_local_path(exported):
    content = everything_in(exported[0]).lower()
    for hidden in ("zanzibar", "someone", "my study", "runs/planted", *(text[:30] for text in texts())):
        assert hidden.lower().encode() not in content
    assert b"notes.csv: row 3 has" in content
    assert b"a fit failed at k = 5" in content


def test_the_workbook_has_every_row_with_its_topic_and_no_formula(exported):
    book = openpyxl.load_workbook(exported[0] / "topics.xlsx")
    assert not any(cell.data_type == "f" for sheet in book for row in sheet for cell in row)
    header, *rows = book["soft documents"].values
    columns = dict(zip(header, zip(*rows, strict=True), strict=True))
    assert list(columns["id"]) == ["=1+1", "[row 2]", *rich().corpus.documents.ids[2:]]
    assert list(columns["topic"]) == [*rich().load("soft-3").labels[:90], None]
    assert columns[AWKWARD][2] == "=A1"
    assert book["soft topics"]["B3"].value == AWKWARD
    assert book["soft anchors"]["C2"].value == "=1+1"


def test_text_is_exported_when_asked_and_gone_after_the_next_export(tmp_path, monkeypatch):
    monkeypatch.setattr(export, "sweep_figures", lambda *arguments: {})
    export_run(private(), tmp_path, with_text=True)
    assert sheets(tmp_path / "topics.xlsx")["soft documents"][4][-1].endswith(SECRET)
    assert b"someone" not in everything_in(tmp_path)
    export_run(private(), tmp_path)
    assert b"Zanzibar" not in everything_in(tmp_path)


def test_what_no_sheet_or_cell_can_hold_goes_on_in_the_next(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "SHEET_ROWS", 3)
    long, markup = "😀 word" * 9000, "<r><t>x</t></r>"
    table = {
        "text": [long, markup, "http://a.example", "007", "=1"],
        "value": [1, 2.5, None, float("inf"), 0],
    }
    workbook.write_workbook(tmp_path / "book.xlsx", [("a/b" * 20, "documents", table)])
    _, *parts = sheets(tmp_path / "book.xlsx").values()
    rows = [row for part in parts for row in part[1:]]
    assert len(parts) == 3
    assert ["".join(filter(None, row[:-1])) for row in rows] == table["text"]
    assert [row[-1] for row in rows] == [1, 2.5, None, "inf", 0]


def test_markdown_and_latex_keep_text_as_text():
    table = PaperTable("50% of *it*", {"A_b": ["[1] \\input{x} ~ $5 & <b>\n| #^"]}, "r")
    assert table.markdown().splitlines()[-1] == r"| \[1\] \\input\{x\} \~ \$5 &amp; &lt;b&gt; \| \#\^ |"
    assert r"\caption{50\% of {*}it{*}}" in latex_table(table)
    assert (
        r"{[}1{]} \textbackslash{}input\{x\} \textasciitilde{} \$5 \& \textless{}b\textgreater{} "
        r"\textbar{} \#\textasciicircum{} \tabularnewline"
    ) in latex_table(table)


@pytest.fixture
def send(tmp_path_factory, tmp_path):
    def sent(files, with_text=False):
        staged = tmp_path_factory.mktemp("staged")
        for name, text in files.items():
            (staged / name).parent.mkdir(exist_ok=True)
            (staged / name).write_text(text)
        return Outputs.of_export(tmp_path).deliver(staged, set_aside=False, with_text=with_text)

    return sent


def test_stale_files_go_and_the_users_own_stay(send, tmp_path):
    send({"old/a.svg": "a", "kept/b.svg": "b", "edited.tex": "c"})
    (tmp_path / "kept" / "mine.txt").write_text("mine")
    (tmp_path / "edited.tex").write_text("my edit")
    send({"new.md": "d"})
    left = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*")}
    assert left == {EXPORT_LIST, "kept", "kept/mine.txt", "edited.tex", "new.md"}


@pytest.mark.parametrize(
    ("changed", "then", "cause"),
    [
        ("b.md", "b.md", "is not topictk's"),
        ("a.md", "a.md", "has been changed"),
        ("a.md", "c.md", "has been changed"),
    ],
    ids=["the user's file is in the way", "an edited file is in the way", "an edited file holds text"],
)
def test_the_export_stops_rather_than_lose_work_or_leave_text(send, tmp_path, changed, then, cause):
    send({"a.md": "text"}, with_text=True)
    (tmp_path / changed).write_text("mine")
    before = everything_in(tmp_path)
    with pytest.raises(InputError, match=f"{changed} {cause}"):
        send({then: "new", "other.md": "new"})
    assert everything_in(tmp_path) == before


def test_a_manifest_cannot_point_outside_the_folder(send, tmp_path):
    (elsewhere := tmp_path.with_name("elsewhere.txt")).write_text("mine")
    listed = {name: [hashlib.sha256(b"mine").hexdigest()] for name in ("../elsewhere.txt", str(elsewhere))}
    (tmp_path / EXPORT_LIST).write_text(json.dumps({"files": listed}))
    send({"a.md": "a"})
    assert elsewhere.read_text() == "mine"


def test_with_text_the_workbook_has_a_tables_cells_and_each_passage(tmp_path, monkeypatch):
    monkeypatch.setattr(export, "sweep_figures", lambda *arguments: {})
    table = topictk.Corpus.from_table(
        [[1.5, "a"], [2.5, "b"]], columns=["topic", "kind"], time=["2021-07-02"] * 2
    )
    export_run(results_of(table, {"m": [labelled(table, [0, 1])]}), tmp_path, with_text=True)
    header, first, _ = sheets(tmp_path / "topics.xlsx")["m documents"]
    assert header == ("id", "status", "topic", "time", "topic (input)", "kind")
    assert first[2:] == (0, "2021-07-02", 1.5, "a")
    split = topictk.Corpus.from_texts([" ".join(texts(2))], passages=25)
    export_run(results_of(split, {"m": [labelled(split, [0, 1])]}), tmp_path, with_text=True)
    assert [row[-1].strip() for row in sheets(tmp_path / "topics.xlsx")["m passages"][1:]] == texts(2)
