"""Each table says the same in every format, and agrees with the run's own files."""

from dataclasses import replace
from functools import cache

import docx
import numpy as np
import openpyxl
import pytest
import vl_convert

import topictk
from tests.export.figures import write_figures_as_data
from tests.report import made
from tests.support import planted_rows, results_of, table
from topictk.export.build import export_run
from topictk.export.figures import load_vega, pages, write_figure
from topictk.export.paper_tables import TABLES
from topictk.export.processes import started_pools
from topictk.report.charts.catalogue import model_figures
from topictk.report.quality import quality
from topictk.report.quotations import quotations
from topictk.report.tables import model_tables
from topictk.report.topics import Topics


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder, rows = tmp_path_factory.mktemp("paper"), planted_rows(60)
    for number, row in enumerate(rows):
        row |= {"title": f"=Paper {number} & co", "citations": number, "age": 20 + number % 9}
        row |= {"site": "north" if row["theme"] == "sea" or number % 4 == 0 else "south", "box": number % 3}
        row["text"] += f" {row['site']}ern" * 3
    effects = {"terms": ["site", {"smooth": "age", "df": 2}]}
    corpus, models = {"groups": ["site"], "keep": ["box"]}, [{"name": "m", "backend": "lda", "k": [2, 3]}]
    results = results_of(folder, rows=rows, corpus=corpus, models=models, effects=effects, seeds=1)
    sweep = results.sweep()
    sweep = replace(sweep, choice=replace(sweep.choice, k=3, broad_k=2))
    results = replace(results, sweeps={"m": sweep}, names={sweep.key(): {1: made.AWKWARD}})
    with pytest.MonkeyPatch.context() as patch:
        write_figures_as_data(patch)
        export_run(results, folder / "out", with_text=True)
    return Topics.of(results, sweep), folder / "out", rows


@cache
def word_tables(path):
    return [[[cell.text for cell in row.cells] for row in each.rows] for each in docx.Document(path).tables]


def test_every_format_has_every_table(study):
    topics, out, _ = study
    book, word = openpyxl.load_workbook(out / "topics.xlsx"), word_tables(out / "m/paper.docx")
    assert not any(cell.data_type == "f" for sheet in book for row in sheet for cell in row)
    for (name, (make, _)), printed in zip(TABLES.items(), word, strict=False):
        paper, in_python = make(topics), topictk.Table(topics, name)
        assert (out / f"m/tables/{name}.tex").read_text("utf-8") == in_python.latex()
        assert (out / f"m/tables/{name}.md").read_text("utf-8") == in_python.markdown()
        assert rf"\input{{tables/{name}}}" in (out / "m/paper.tex").read_text("utf-8")
        header, *rows = book[f"m paper {name}"].values
        assert list(header) == list(in_python.frame()) == list(table(out / f"m/tables/{name}.csv")[0])
        assert rows == list(zip(*paper.data().values(), strict=True))
        shown = [cells for cells, letter in zip(paper.cells, paper.alignment, strict=True) if letter != "b"]
        assert all(list(row) in printed for row in zip(*shown, strict=True)), name


def test_table_1_has_topics_under_their_themes_with_a_quotation(study):
    topics, out, rows = study
    texts, listed = {row["id"]: row["text"] for row in rows}, table(out / "m/tables/topics.csv")
    assert [int(row["Topic"]) for row in listed] == topics.in_order
    assert len({row["Theme"] for row in listed}) == 2
    assert sum(float(row["Share (%)"]) for row in listed) == pytest.approx(100, abs=0.01)
    for row in listed:
        assert row["Typical quotation"] == texts[row["Quoted from"]]
        assert row["Top words"].split(", ")[0] in row["Typical quotation"]
    assert word_tables(out / "m/paper.docx")[0][1][0].startswith(topics.themes[0].heading)


def test_the_regression_table_is_regression_csv_in_points(study):
    topics, out, _ = study
    files = {name: model_tables(topics)[name]() for name in ("regression", "regression_tests")}
    site = [row for row in zip(*files["regression"].values(), strict=True) if row[2] == "site"]
    printed = {int(row["Topic"]): row for row in table(out / "m/tables/regression.csv")}
    for topic, _, _, _, estimate, se, *_, q in site:
        cells = [printed[topic][f"site: south against north{part}"] for part in ("", ": SE", ": q")]
        assert list(map(float, cells)) == pytest.approx([100 * estimate, 100 * se, q], rel=1e-4)
    assert float(printed[0]["age: F"]) == files["regression_tests"]["f"][1]
    assert r"\*\*\* (" in (out / "m/tables/regression.md").read_text("utf-8")


def test_counts_add_up_and_the_workbook_has_only_the_columns_that_were_kept(study):
    _, out, rows = study
    *lines, everything = table(out / "m/tables/counts.csv")
    assert [everything[str(year)] for year in range(2000, 2005)] == ["12"] * 5
    assert sum(int(line["Total"]) for line in lines) == 60
    header, *cells = openpyxl.load_workbook(out / "topics.xlsx")["m documents"].values
    columns = dict(zip(header, zip(*cells, strict=True), strict=True))
    assert list(columns["box"]) == [row["box"] for row in rows]
    assert "age" not in columns


def test_quality_is_the_npmi_score_and_a_share_of_the_weight():
    corpus = topictk.Corpus.from_counts(np.array([[1, 1, 0], [1, 0, 1], [0, 1, 1], [1, 1, 0]]), list("abc"))
    model = topictk.Model.from_topic_word(corpus, [[0.5, 0.5, 0], [0, 0.25, 0.75]])
    found = quality(corpus.record, model.record)
    assert found["exclusivity"] == pytest.approx([(1 + 2 / 3) / 2, (1 / 3 + 1) / 2], abs=1e-6)
    assert found["coherence"] == pytest.approx(topictk.score_topics("npmi", model).per_topic, abs=1e-6)


def test_a_quotation_is_a_whole_sentence_about_the_topic():
    telling = (
        "The U.S. Navy sent a ship to the harbour, and its crew dropped anchor\nat the turn of the tide."
    )
    filler = "It was a long and rather dull afternoon, as everyone who was there would later agree."
    texts = [f"{filler} {telling} {filler}", "A ship, a harbour and a crew.", "The tide, the anchor.", filler]
    corpus = topictk.Corpus.from_texts(texts, min_df=2, max_df=1.0, language="en", strip_boilerplate=False)
    sea = [word in ("ship", "harbour", "crew", "anchor", "tide") for word in corpus.vocabulary]
    model = topictk.Model.from_topic_word(corpus, [sea, np.logical_not(sea)], np.eye(2)[[0, 0, 0, 1]])
    assert quotations(Topics(corpus.record, model.record, {}))[0] == (0, telling.replace("\n", " "))


def test_panels_that_one_page_cannot_hold_go_on_in_the_next(study):
    figure = model_figures(study[0])["trends"]()
    many = replace(figure, rows=[row | {"rank": rank} for rank in range(50) for row in figure.rows[:5]])
    parts = pages(many)
    assert [part.title[-8:] for part in parts] == ["(1 of 3)", "(2 of 3)", "(3 of 3)"]
    assert [row["rank"] for part in parts for row in part.rows] == [row["rank"] for row in many.rows]
    assert [part.title for part in pages(figure)] == [figure.title]


def test_panels_with_long_labels_keep_within_180_mm(study, tmp_path):
    figure = model_figures(study[0])["words"]()
    wide = [row | {"label": "distribution network"} for row in figure.rows[::4]]
    with started_pools(load_vega) as pools:
        width, _ = write_figure(replace(figure, rows=wide), tmp_path / "words", pools)()
    assert width <= 180 / 25.4 * 72
    assert {path.name for path in tmp_path.iterdir()} == {"words.svg", "words.pdf", "words.png"}


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".docx", ".tex", ".md"])
def test_python_writes_a_table_and_replaces_no_file_unasked(study, tmp_path, suffix):
    cited, path = topictk.Table(study[0], "most_cited"), tmp_path / f"cited{suffix}"
    assert cited.write(path).stat().st_size > 300
    with pytest.raises(topictk.InputError, match="exists"):
        cited.write(path)
    assert list(tmp_path.iterdir()) == [cited.write(path, overwrite=True)]


def regressed(terms, columns, shares):
    corpus = topictk.Corpus.from_counts(np.ones((len(shares), 2), int)).with_effects(terms, columns)
    model = topictk.Model.from_topic_word(corpus, np.eye(2), np.c_[shares, 1 - shares])
    return Topics(corpus.record, model.record, {})


def test_a_slope_for_one_dollar_is_not_printed_as_zero():
    income = np.linspace(0, 100_000, 50)
    topics = regressed(["income"], {"income": income}, 0.6 + 2e-7 * income + np.tile([0.01, -0.01], 25))
    assert TABLES["regression"][0](topics).columns["income: one unit more"][0] == "+0.000019*** (0.000005)"


def test_of_many_levels_the_largest_are_printed_and_the_note_says_so():
    area = [f"a{number:02}" for number in range(20)] * 3 + ["physics"] * 20 + ["zoology"] * 10
    topics = regressed(["area"], {"area": area}, np.random.default_rng(0).uniform(size=90))
    paper = TABLES["regression"][0](topics)
    assert "area: zoology against physics" in paper.columns
    assert "Only 16 of the 21 coefficients" in paper.note


def test_a_curve_is_drawn_where_the_documents_are():
    cited = np.append(np.arange(199) % 50, 5000)
    topics = regressed(["cited"], {"cited": cited}, np.random.default_rng(0).uniform(size=200))
    figure = model_figures(topics)["curves-cited"]()
    drawn = {row["at"] for row in figure.rows}
    assert (min(drawn), max(drawn), len(drawn)) == (0, 48, 30)
    assert "leaves out 4 documents" in figure.caption


def test_groups_curves_have_one_key_for_colour_and_dash():
    columns = {"age": np.arange(40) // 2, "side": ["left", "right"] * 20}
    topics = regressed([["age", "side"]], columns, np.random.default_rng(0).uniform(size=40))
    svg = vl_convert.vegalite_to_svg(model_figures(topics)["curves-age"]().spec())
    assert svg.count(">left</text>") == 1


@pytest.mark.parametrize(("groups", "banded"), [(3, True), (4, False)])
def test_many_groups_curves_go_without_bands(groups, banded):
    columns = {"age": np.arange(48) // 2, "side": ["abcd"[at % groups] for at in range(48)]}
    topics = regressed([["age", "side"]], columns, np.random.default_rng(0).uniform(size=48))
    figure = model_figures(topics)["curves-age"]()
    assert any(layer.mark.type == "area" for layer in figure.drawing.layer) == banded
    assert ("not drawn" in figure.caption) != banded
