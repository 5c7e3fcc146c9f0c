from dataclasses import replace

import numpy as np
import pytest

import topictk
from tests.report.made import labelled, results_of
from tests.support import planted_rows, write_rows
from topictk.export.allowed import shareable
from topictk.export.holders import Holders, words_of
from topictk.export.redact import Redactor
from topictk.report.local_paths import without_folders, without_paths


@pytest.mark.parametrize(
    ("written", "shared"),
    [
        ("Read /home/someone/data/a.csv twice.", "Read a.csv twice."),
        ("See '/Users/Some One/My Drive (2)/a b.csv'.", "See 'a b.csv'."),
        (r"C:\Users\Some One\a.csv: empty", "a.csv: empty"),
        (r"\\server\share\a.csv", "a.csv"),
        ("model=~/models/mini, or ../up/b", "model=mini, or b"),
        ("file:///home/someone/a.txt", "a.txt"),
        ("and/or 3/4/2020 </b> https://example.org/a/b org/model a / b", None),
    ],
)
def test_paths_are_cut_to_their_last_part(written, shared):
    assert without_paths(written) == (shared or written)


@pytest.mark.parametrize(
    ("ids", "shared"),
    [
        (["/home/someone/x/a.txt", "/home/someone/x/b.txt", "7"], ["a.txt", "b.txt", "7"]),
        (["/home/someone/x/a.txt", "/home/someone/y/a.txt"], ["x/a.txt", "y/a.txt"]),
        (["/home/one/a.txt", "/home/two/a.txt"], ["a.txt (1)", "a.txt (2)"]),
        (["file:/home/someone/a.txt", r"C:\Users\someone\b.txt"], ["a.txt", "b.txt"]),
        (["/wiki/Paris", "10.1000/182", "folder/a.txt", "https://example.org/a"], None),
    ],
)
def test_ids_lose_their_local_folders_and_stay_distinct(ids, shared):
    assert without_folders(ids) == (shared or ids)


TEXTS = [
    "The bus is late, and the driver shouted at my daughter",
    "A late bus and a rude driver",
    "Zorblatt parks the bus in the park",
    "ZORBLATT parks the bus, in the park!",
    "Trees in the park were taken. Call 07700900123 or 王小明",
    "More trees, fewer cars",
]


@pytest.fixture(scope="module")
def redactor():
    corpus = topictk.Corpus.from_texts(TEXTS, min_df=1, max_df=1.0, language="en")
    return Redactor(results_of(corpus, {"m": [labelled(corpus, [0, 0, 1, 1, 1, 1])]}), with_text=False)


@pytest.mark.parametrize(
    ("phrase", "count"),
    [
        ("bus", 2),
        ("zorblatt", 1),
        ("In The Park", 2),
        ("late bus", 1),
        ("bus park", 0),
        ("tram", 0),
        ("小明", 1),
    ],
)
def test_copies_count_as_one_holder(redactor, phrase, count):
    assert redactor.holders.count(phrase) == count


def test_the_passages_of_a_document_count_as_one_holder():
    long = "Zorblatt sails a boat. " * 4 + "Zorblatt bakes a cake. " * 4
    corpus = topictk.Corpus.from_texts([long, "A boat and a cake", "A cake"], passages=8, min_df=1).record
    assert corpus.rows > 4
    rare = dict(zip(corpus.vocabulary, Holders(corpus).rare_terms, strict=True))
    assert (rare["zorblatt"], rare["boat"]) == (True, False)


def test_a_stem_is_not_shown_by_a_form_that_one_document_holds():
    texts = ["waited waited waited bus", "waiting bus tram", "tram"]
    corpus = topictk.Corpus.from_texts(texts, stem=True, min_df=1, max_df=1.0, language="en").record
    assert [
        word for word, rare in zip(corpus.vocabulary, Holders(corpus).rare_terms, strict=True) if rare
    ] == ["waited"]


@pytest.mark.parametrize(
    ("written", "shared"),
    [
        ("The text was taken to be English (language: auto).", None),
        ("The notice 'in the park' was left out of 1,204 documents.", None),
        ("Seed words in no topic: Zorblatt, bus.", "Seed words in no topic: [withheld] bus."),
        ("Row 3 has 'ask my neighbour' for a date.", "Row 3 has [withheld] for a date."),
        ("Left out: “late bus”.", "Left out: [withheld]."),
        ("The text is taken from 'More buses'.", "The text is taken from [withheld]."),
        ("The text is taken from 'Q12_open'.", None),
        ("Best match: The bus is late, and the driver", "Best match: [withheld]"),
        ("Odd words: 07700900123 王小明", "Odd words: [withheld]"),
    ],
)
def test_a_sentence_keeps_its_own_words_and_loses_a_documents(redactor, written, shared):
    assert redactor.sentence(written) == (shared or written)


@pytest.mark.parametrize(
    ("config", "shared"),
    [({}, None), ({"prompt": ["Say:\nTime each fit was"]}, "It moves one point at a [withheld] the best.")],
    ids=["by chance", "from the config"],
)
def test_a_method_loses_an_excerpt_only_if_the_config_has_it(config, shared):
    written = "It moves one point at a time. Each fit was the best."
    texts = ["Last time each fit was poor", "Each time a fit", "A poor fit was last"]
    corpus = topictk.Corpus.from_texts(texts, min_df=1, max_df=1.0, language="en")
    results = results_of(corpus, {"m": [labelled(corpus, [0, 0, 1])]})
    sweep = results.sweep()
    sweep = replace(
        sweep, about=replace(sweep.about, variant=written), choice=replace(sweep.choice, reason=written)
    )
    sweep = shareable(replace(results, sweeps={"m": sweep}, config=config), with_text=False).sweep()
    assert sweep.about.variant == sweep.choice.reason == (shared or written)


def test_a_method_that_repeats_a_file_loses_its_excerpt(redactor):
    written = "It began from: a late bus and"
    assert redactor.sentence(written, saw_documents=False) == "It began from: [withheld]"


def test_a_label_loses_only_its_rare_parts(redactor):
    assert redactor.words("zorblatt, bus, rude driver, trees") == "bus, trees"
    assert redactor.words("late bus") == "[withheld]"


def test_a_cell_of_a_plugins_table_may_be_words_or_an_excerpt(redactor):
    cells = ["bus", "zorblatt", "zorblatt, bus, trees", "is late", "high", "a long excerpt " * 9]
    assert list(map(redactor.cell, cells)) == [
        "bus",
        "[withheld]",
        "bus, trees",
        "[withheld]",
        "high",
        "[withheld]",
    ]


def test_ids_that_are_text_become_row_numbers(redactor):
    ids = ["R_1", "late bus", "mail/zorblatt.txt", "4", "doc_17", "bus"]
    assert redactor.ids(ids) == ["R_1", "[row 2]", "[row 3]", "4", "doc_17", "bus"]
    assert redactor.ids([f"A title of five words {number}" for number in range(6)]) == list("123456")


def test_a_level_of_one_document_is_renamed_and_stays_a_level(redactor):
    levels = ["north", "north", "my shed", "my shed", "Park", "Ask Quux"]
    assert redactor.levels(levels) == [
        "north",
        "north",
        "[withheld 1]",
        "[withheld 1]",
        "Park",
        "[withheld 2]",
    ]


def test_each_of_a_cells_several_values_is_a_level(redactor):
    cells = ["north;east", "east; north", "north; my shed", None, "east", "north"]
    assert redactor.levels(cells, ";") == [*cells[:2], "north; [withheld 1]", *cells[3:]]


def test_a_text_column_is_text_in_every_other_role(tmp_path):
    rows = [row | {"title": f"Qux{number} sails"} for number, row in enumerate(planted_rows(12))]
    write_rows(tmp_path / "a.jsonl", rows)
    where = {"TITLE": {"not": "Qux3 sails"}, "theme": ["sea"]}
    corpus = topictk.Corpus.read(tmp_path / "a.jsonl", text=["title", "text"], id="Title", where=where)
    redactor = Redactor(results_of(corpus, {}), with_text=False)
    assert redactor.ids(corpus.ids) == [str(number) for number in range(1, 13)]
    assert redactor.settings({"where": where}) == {"where": {"TITLE": ["[withheld]"], "theme": ["sea"]}}


def test_plain_text_has_the_words_that_it_would_have_beside_an_accent():
    text = "".join(map(chr, np.random.default_rng(0).integers(128, size=5000)))
    assert [*words_of(text), "é"] == words_of(f"{text} É")
    assert words_of("Don't_stop, R2-D2!") == ["don", "t", "stop", "r2", "d2"]
