"""`label`, with a labeller that answers from a script. The texts and answers are model-written."""

import io
import random
import shutil
from dataclasses import replace

import pytest

import topictk
from tests.codebook.conftest import fitted
from tests.export.figures import write_figures_as_data
from tests.support import THEMES, everything_in, planted_rows, table
from topictk.api.run import Run
from topictk.export.allowed import shareable
from topictk.labelling.answers import cleaned
from topictk.labelling.questions import questions
from topictk.plugin import InputError, Label, Labeller, NoLabelError, Recipient
from topictk.registry import installed
from topictk.report.methods import write_methods
from topictk.report.topics import Topics
from topictk.report.write import write_outputs
from topictk.store.format import write_checked_json
from topictk.store.manifest import open_run
from topictk.testing import check_labeller

CONFIG = {"models": [{"backend": "kmeans", "k": [2, 3]}], "select": "broad"}
NAMES = {0: "About sea", 1: "About farm", 2: "About music"}


class Scripted(Labeller):
    """Names the planted theme, unless told otherwise."""

    name = "scripted"

    def __init__(self, *script):
        self.script, self.asked = list(script), []

    def recipient(self, params):
        return Recipient("tiny-1", "the stand-in")

    def prompt(self, subject, params):
        return "\n".join([" ".join(subject.words), *subject.documents])

    def ask(self, prompt, params):
        self.asked.append(prompt)
        step = self.script.pop(0) if self.script else None
        if isinstance(step, BaseException):
            raise step
        theme = next(name for name, words in THEMES.items() if prompt.split()[0] in words)
        return (step and step(prompt)) or Label(f"About {theme}", f"All on {theme}.")


def label(run, *script, **options):
    labeller = Scripted(*script)
    run._registry = installed().including(labeller)
    return run.label(labeller="scripted", **{"yes": True, "k": 3} | options), labeller.asked


def names(run):
    return topictk.load(run.folder).model(k=3).names


def methods(run):
    return write_methods(run.results, "kmeans")[0]


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    run = fitted(folder := tmp_path_factory.mktemp("first"), **CONFIG)
    assert run.models == {"kmeans": 3}
    return folder


@pytest.fixture
def run(first, tmp_path, monkeypatch):
    monkeypatch.setattr("topictk.api.codebook.write_outputs", lambda *_, **__: None)
    shutil.copytree(first / "run", tmp_path / "run")
    return topictk.load(tmp_path / "run")


@pytest.mark.parametrize(("typed", "sent"), [("", 0), ("\n", 0), ("no\n", 0), (" Y\n", 3)])
def test_nothing_is_sent_without_a_yes(run, monkeypatch, capsys, typed, sent):
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    asked = Run(run.results, installed().including(labeller := Scripted()), trusted=False)
    if sent:
        asked.label(labeller="scripted")
    else:
        with pytest.raises(InputError, match="Nothing was sent"):
            asked.label(labeller="scripted")
    assert len(labeller.asked) == len(names(run)) == sent
    notice = capsys.readouterr().err
    assert all(part in notice for part in ("3 prompts", "tiny-1 at the stand-in", "12 excerpts"))


def test_a_dry_run_has_the_prompts_and_words_only_has_no_text(run):
    shown, asked = label(run, dry_run=True, yes=False)
    assert (asked, names(run)) == ([], {})
    assert label(run)[1] == list(shown.prompts.values())
    texts = {row["text"] for row in planted_rows()}
    assert all(len(texts.intersection(prompt.split("\n"))) == 4 for prompt in shown.prompts.values())
    done, asked = label(run, words_only=True)
    assert (["\n" in prompt for prompt in asked], "no document's text" in done.notice) == ([False] * 3, True)


def test_the_users_names_come_first(run):
    run.name("kmeans", 1, "Mine")
    # The user names topic 2 while the model is at work.
    done, asked = label(run, lambda _: topictk.load(run.folder).name("kmeans", 2, "Meanwhile"))
    assert (len(asked), done.names, done.notes) == (2, {"topic 0": "About sea"}, ["Topic 1 keeps your name."])
    assert names(run) == {0: "About sea", 1: "Mine", 2: "Meanwhile"}
    assert "tiny-1 proposed names and descriptions for 1 topic" in methods(run)
    assert "We named 2 topics." in methods(run)
    run.name("kmeans", 0, "About sea")
    assert list(Topics.of(run.results, run.results.sweep()).proposals) == [0]
    run.name("kmeans", 0, "Boats")
    assert Topics.of(run.results, run.results.sweep()).naming_key == ""
    assert "none is shown. We named the topics." in methods(run)


def test_the_names_follow_edits_and_undo(run):
    label(run)
    assert (names(run), run.history[0]) == (NAMES, "kmeans at k = 3: let tiny-1 name topic 0 “About sea”")
    run.name("kmeans", 2, "Mine")
    run.merge("kmeans", [1, 2])
    run.split("kmeans", 0)
    assert names(run) == {1: "Mine"}
    for _ in range(3):
        run.undo()
    assert (names(run), len(run.undo()), names(run)) == (NAMES, 3, {})
    assert (label(run, yes=False)[1], names(run)) == ([], NAMES)
    assert (len(label(run, again=True)[1]), len(run.history)) == (3, 3)


def test_a_topic_that_is_merged_meanwhile_gets_no_name(run):
    label(run, lambda _: topictk.load(run.folder).merge("kmeans", [1, 2]) and None)
    assert names(run) == {0: "About sea"}


@pytest.mark.parametrize(
    ("script", "tried", "named"),
    [
        ((NoLabelError("No."), NoLabelError("No.")), 3, [2]),
        ((TimeoutError(), None, ConnectionError()), 3, [1]),
        ((TimeoutError(), ConnectionError()), 2, []),
        ((None, InputError("No key.")), 2, [0]),
        ((None, KeyError("a bug")), 2, [0]),
        ((lambda _: "no Label",), 1, []),
    ],
)
def test_a_failure_loses_nothing(run, script, tried, named):
    done, asked = label(run, *script)
    assert (len(asked), list(names(run)), bool(done.failures)) == (tried, named, True)
    assert (len(label(run)[1]), names(run)) == (3 - len(named), NAMES)


def test_ctrl_c_loses_nothing_and_stored_answers_are_not_trusted(run):
    with pytest.raises(KeyboardInterrupt):
        label(run, None, None, KeyboardInterrupt())
    one, other = (run.folder / "store/labels").iterdir()
    write_checked_json(one, {"name": "=<b>Planted</b>"})
    other.write_text("{")
    assert (len(label(run)[1]), "Planted" in names(run).values()) == (2, True)


def test_the_outputs_mark_the_names(run, monkeypatch):
    write_figures_as_data(monkeypatch)
    run.name("kmeans", 1, "Mine")
    label(run)
    write_outputs(run.results)
    rows = [
        (r["name"], r["model_written_by"], r["description"]) for r in table(run.folder / "kmeans/topics.csv")
    ]
    assert rows[:2] == [("About sea", "tiny-1", "All on sea."), ("Mine", "", "")]
    page = everything_in(run.folder)
    assert all(part in page for part in (b'class="written"', b'"written":{"by":"tiny-1"'))
    run.export()
    for file in ("tables/topics.tex", "tables/quality.tex"):
        text = (run.folder / "export/kmeans" / file).read_text("utf-8")
        assert "Model-written names, by tiny-1: the topics (except 1)." in text
    assert table(run.folder / "export/kmeans/tables/topics.csv")[0]["Description"] == "All on sea."


def test_a_replaced_name_in_a_stale_table_does_not_become_the_users(run, caplog):
    label(run, lambda _: Label("Earlier"))
    write_outputs(run.results)
    stale = (path := run.folder / "kmeans/topics.csv").read_bytes()
    label(run, again=True)
    write_outputs(run.results)
    path.write_bytes(stale.replace(b"About farm", b"Mine"))
    assert names(topictk.load(run.folder)) == NAMES | {1: "Mine"}
    assert "earlier model-written name of topic 0" in caplog.text


def test_themes_are_asked_about_with_their_topics(run):
    fine, broad = (Topics.of(run.results, run.results.sweep(), k) for k in (3, 2))
    asked, _ = questions(replace(fine, broad=replace(broad, broad=None)), False)
    assert [(each.noun, each.k) for each in asked] == [("theme", 2)] * 2 + [("topic", 3)] * 3
    parts = sorted(part for each in asked for part in each.subject.parts)
    assert parts == sorted(tuple(words[:6]) for words in fine.words)


def test_an_export_has_no_phrase_of_one_document(run):
    texts = [f" {row['text']} " for row in planted_rows()]
    found = []

    def lone_phrase(prompt):
        """Three words of a typical document, each of which many documents have."""
        runs = (line.split()[at : at + 3] for line in prompt.split("\n")[1:] for at in range(12))
        found.append(next(p for p in map(" ".join, runs) if sum(f" {p} " in text for text in texts) == 1))
        return found[-1].title()

    label(run, lambda p: Label(f"On {lone_phrase(p)}"), lambda p: Label("Farms", f"As in {lone_phrase(p)}."))
    shared = shareable(run.results, False)
    topics = Topics.of(shared, shared.sweep())
    assert topics.names == {1: "Farms", 2: "About music"}
    assert [each.description for each in topics.proposals.values()] == ["[withheld]", "All on music."]
    assert not any(phrase in str(shared.log).lower() for phrase in found)
    assert "leaves out 1 model-written name" in shared.notes[-1]
    assert [line.change for line in shareable(run.results, True).log] == [x.change for x in run.results.log]


def test_added_documents_keep_the_names_to_carry_and_a_removed_one_takes_them(run):
    label(run, lambda _: Label("Zqxjv name", "Zqxjv description."))
    run.name("kmeans", 2, "Mine")
    run.validate("kmeans", refit=False)
    more = fitted(run.folder.parent, planted_rows() + planted_rows(63, 1)[60:], **CONFIG)
    more.name("kmeans", 1, "Later")
    assert "is named “Later”" in more.carry("kmeans").left[0]
    assert names(more) == {0: "Zqxjv name", 1: "Later", 2: "Mine"}
    assert list(Topics.of(more.results, more.results.sweep()).proposals) == [0]
    write_outputs(fitted(run.folder.parent, planted_rows()[1:], **CONFIG).results)
    assert b"zqxjv" not in everything_in(run.folder).lower()
    log = open_run(run.folder).log
    assert [(line.change.name, line.carried) for line in log] == [
        ("Mine", None),
        ("Later", None),
        ("Mine", 0),
    ]


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ('  **"Rent &amp; bills."**\n', "Rent & bills"),
        ("<script>x</script>\x1b[31m red\u202e\x00", "x red"),
        ("=+@SUM(A1)", "SUM(A1)"),
        ("[Click](https://a.example/?q) www.b.example &lt;i&gt;now", "Click now"),
        ("C++ and C#, 3-D", "C++ and C#, 3-D"),
        ("می\u200cخواهم 住宅", "می\u200cخواهم 住宅"),
    ],
)
def test_an_answer_becomes_plain_text(given, kept):
    assert cleaned(Label(given)).name == kept


def test_any_answer_is_limited_and_stays_as_it_was_cleaned():
    for name in ("", "***", "word " * 10**5):
        with pytest.raises(NoLabelError):
            cleaned(Label(name))
    assert len(cleaned(Label("a", "word " * 10**5)).description) <= 300
    draw, pieces = (
        random.Random(0),
        [*"ab =-@<>/*.\"'_\n\x07\u202e\ud800", "&lt;", "&#61;", "http:", "[a](b)"],
    )
    for _ in range(500):
        name, description = ("".join(draw.choices(pieces, k=12)) + end for end in ("x", ""))
        try:
            kept = cleaned(Label(name, description))
        except NoLabelError:
            continue
        assert cleaned(kept) == kept
        for text in (kept.name, kept.description):
            assert text.isprintable()
            assert not text.startswith(tuple("=+-@"))
            assert "<" not in text


def test_the_check_finds_a_prompt_that_ignores_its_topic():
    class Same(Scripted):
        """Always the same."""

        def prompt(self, subject, params):
            return "ship"

    assert check_labeller(Scripted()).name == "About sea"
    with pytest.raises(AssertionError, match="one prompt"):
        check_labeller(Same())
