import shutil
from dataclasses import replace

import pytest

import topictk
from tests.codebook.conftest import fitted
from tests.support import THEMES, everything_in, planted_rows
from topictk.codebook.carry import Carried
from topictk.store.edits import write_log
from topictk.store.results import Sweep

ROWS = planted_rows()
THREE = [{"backend": "kmeans", "k": 3}, {"backend": "lda", "k": 3}]


def topic_of(model, theme):
    return next(t for t in model.topics if model.top_words(1)[t][0] in THEMES[theme].split())


def name_the_themes(run, name):
    model = run.model(name, 3)
    run.name_all(name, {topic_of(model, theme): theme for theme in THEMES}, k=3)


def with_other_sizes(rows):
    """Most of the sea goes, so that every topic gets another number."""
    return [row for number, row in enumerate(rows) if row["theme"] != "sea" or number % 3 == 0][::-1]


@pytest.mark.parametrize("name", ["kmeans", "lda"])
def test_names_follow_their_documents_through_two_refits(run, name):
    name_the_themes(run, name)
    fitted(run.folder.parent, ROWS[3:], models=THREE)
    run = fitted(run.folder.parent, [{"text": row["text"]} for row in with_other_sizes(ROWS)], models=THREE)
    assert run.model(name).names == {}
    assert any("topictk carry" in note for note in run.notes)
    done = run.carry(name)
    assert (len(done.moved), done.left) == (3, [])
    assert run.model(name).names == {topic_of(run.model(name), theme): theme for theme in THEMES}
    assert run.carry(name).moved == []
    run.undo()
    assert run.model(name).names == {}


def test_edits_follow_too(run):
    model = run.model("kmeans", 3)
    sea, farm, music = (topic_of(model, theme) for theme in THEMES)
    kept, gone = (
        [row["id"] for row in ROWS if row["theme"] == "sea" and (row in with_other_sizes(ROWS)) == stays]
        for stays in (True, False)
    )
    both = run.merge("kmeans", [farm, music], name="Inland", k=3)
    run.split("kmeans", both, k=3)
    run.assign("kmeans", kept[0], 3, k=3)
    run.assign("kmeans", gone[0], 3, k=3)
    run.drop("kmeans", sea, k=3)

    def named(model):
        return {id: model.names.get(topic) for id, topic in zip(model.corpus.ids, model.labels, strict=True)}

    before = named(run.model("kmeans", 3))
    run = fitted(run.folder.parent, with_other_sizes(ROWS), models=THREE)
    (left,) = run.carry("kmeans").left
    assert "the document is not found" in left
    assert named(run.model("kmeans")).items() <= before.items()
    assert len(run.model("kmeans").record.dropped) == 1


def test_a_topic_that_was_joined_with_another_is_listed_and_not_named(run):
    name_the_themes(run, "kmeans")
    done, model = run.carry("kmeans", k=2), run.model("kmeans", 2)
    (whole,) = model.names.values()
    assert {row["theme"] for row, t in zip(ROWS, model.labels, strict=True) if t in model.names} == {whole}
    assert ["no topic clearly matches" in left for left in done.left] == [True, True]


def test_a_name_given_in_the_new_fit_stays(run):
    name_the_themes(run, "kmeans")
    run = fitted(run.folder.parent, ROWS[3:], models=THREE)
    run.name("kmeans", 0, "Mine")
    (left,) = run.carry("kmeans").left
    assert left.endswith("is named “Mine”")
    assert run.model("kmeans").names[0] == "Mine"


@pytest.mark.parametrize("edit", ["merge", "split", "drop"])
def test_no_carried_edit_changes_a_name_given_in_the_new_fit(run, edit):
    sea, farm, _ = (topic_of(run.model("kmeans", 3), theme) for theme in THEMES)
    getattr(run, edit)("kmeans", [sea, farm] if edit == "merge" else sea, k=3)
    run = fitted(run.folder.parent, ROWS[3:], models=THREE)
    run.name("kmeans", sea := topic_of(run.model("kmeans"), "sea"), "Mine")
    assert run.carry("kmeans").moved == []
    assert run.model("kmeans").names == {sea: "Mine"}


def test_a_name_stays_that_a_merge_has_taken_to_another_number(run):
    run.name("kmeans", run.merge("kmeans", [1, 2], k=3), "Earlier", k=3)
    run = fitted(run.folder.parent, ROWS[3:], models=THREE)
    run.name("kmeans", 2, "Mine")
    run.merge("kmeans", [1, 2])
    run.carry("kmeans")
    assert run.model("kmeans").names == {1: "Mine"}


def test_the_topics_work_is_carried_though_a_theme_was_named_last(run, monkeypatch):
    monkeypatch.setattr(Sweep, "broad_k", 2)
    run.choose("kmeans", 3)
    name_the_themes(run, "kmeans")
    run.name("kmeans", 1, "A theme", k=2)
    assert run.carry("kmeans") == Carried()
    run.choose("kmeans", 6)
    done = run.carry("kmeans")
    assert len(done.moved + done.left) == len(THEMES)
    while len(run.history) > 5:
        run.undo()
    run = fitted(run.folder.parent, ROWS[3:], models=[{"backend": "kmeans", "k": [2, 3]}])
    run.carry("kmeans")
    assert sorted(run.model("kmeans").names.values()) == sorted(THEMES)
    run.carry("kmeans", k=2)
    assert run.model("kmeans", 2).names == {1: "A theme"}


@pytest.mark.parametrize("without_store", [False, True])
def test_other_documents_under_the_same_ids_are_matched_by_words(run, without_store):
    name_the_themes(run, "kmeans")
    if without_store:
        shutil.rmtree(run.folder / "store")
    # Half of each text's words change, so that no two documents are taken for one.
    rows = [
        row | {"text": " ".join(row["text"].split()[:4])} for row in with_other_sizes(planted_rows(200, 5))
    ]
    run = fitted(run.folder.parent, rows, models=THREE)
    run.carry("kmeans")
    assert run.model("kmeans").names == {topic_of(run.model("kmeans"), theme): theme for theme in THEMES}


def test_text_that_leaves_the_data_leaves_the_log(run):
    secret = [{"id": f"zqxjv{number}", "text": "zqxjvname zqxjvstreet zqxjvtown"} for number in range(9)]
    run = fitted(run.folder.parent, ROWS + secret, models=[{"backend": "kmeans", "k": 4}])
    run.name("kmeans", 3, "Private")
    run.assign("kmeans", "zqxjv0", 0)
    assert "zqxjvname" in (run.folder / "edits.json").read_text()
    run = fitted(run.folder.parent, models=THREE)
    assert b"zqxjv" not in everything_in(run.folder)
    assert len(run.carry("kmeans").left) == 2


def test_there_must_be_something_to_carry(run):
    with pytest.raises(topictk.InputError, match="nothing to carry"):
        run.carry("kmeans")


def test_no_edit_is_carried_to_the_fit_that_has_it(run):
    run.split("kmeans", 0, k=3)
    assert run.carry("kmeans", k=3) == Carried()
    (line,) = run.results.log
    # As if it had been carried to another fit, from which the user then comes back.
    copy = replace(line, fit="0" * 24, carried=0, step=2)
    write_log(run.folder, [line, copy])
    assert topictk.load(run.folder).carry("kmeans", k=3) == Carried()
