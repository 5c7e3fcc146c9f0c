import textwrap

import numpy as np
import pytest

from tests.text.making import build, names, rows
from topictk.core.errors import InputError


def sentences(end=".", count=60):
    random = np.random.default_rng(0)
    return [
        " ".join(random.choice(names(50), random.integers(5, 20))).capitalize() + end for _ in range(count)
    ]


def passages(text, size=50):
    found = list(build([text], passages=size).texts)
    assert "".join(found) == text
    return found


@pytest.mark.parametrize(
    "text",
    [
        " ".join(sentences()),
        textwrap.fill(" ".join(sentences()), 40),
        textwrap.fill(" ".join(sentences()), 40).replace("\n", "\r\n"),
        textwrap.fill(" ".join(sentences()), 40).replace("\n", "\n\n"),
        " ".join(sentences()).lower(),
        " ".join(sentence.replace(" ", " Dr. Who, J. Doe at 3.5 e.g. ", 1) for sentence in sentences()),
    ],
    ids=["flowing", "wrapped", "windows", "double-spaced", "lower-case", "abbreviations"],
)
def test_passages_end_where_sentences_do(text):
    found = passages(text)
    assert all(passage.split()[-1].startswith("zq") and passage.rstrip().endswith(".") for passage in found)
    assert all(25 <= len(passage.split()) <= 75 for passage in found)


@pytest.mark.parametrize(
    ("sentence", "end"),
    [
        ("今年的收成很晚，因为下了几个星期的雨。", "。"),
        ("彼は「収穫が遅れています。」", "」"),
        ("इस साल बारिश के कारण फसल में देर हुई है। ", "।"),
        ("هل تأخر الحصاد في هذا العام بعد المطر؟ ", "؟"),
        ('"Is the harvest late again this year?" ', '?"'),
        ("Milk and eggs and some bread too\n", "too"),
    ],
)
def test_sentence_ends_of_other_scripts_and_styles(sentence, end):
    found = passages(sentence * 41)
    assert len(found) > 4
    assert all(passage.rstrip().endswith(end) for passage in found)


@pytest.mark.parametrize("join", ["{}\n\n".format, "<p>{}</p>".format])
def test_a_paragraph_end_is_preferred(join):
    paragraphs = ["The rain fell all day. " * count for count in (9, 11, 10, 9, 11)]
    found = passages("".join(map(join, paragraphs)))
    assert [passage.count("rain") for passage in found] == [9, 11, 10, 9, 11]


def test_a_heading_stays_with_the_text_below_it():
    section = "Weather report\n\n" + "The rain fell all day. " * 10 + "\n\n"
    assert all(passage.startswith("Weather") for passage in passages("Weather. " + section * 4, 54))


def test_text_without_punctuation_is_cut_evenly():
    assert [len(passage.split()) for passage in passages("word " * 204)] == [51] * 4
    assert len(passages("收成很晚" * 100)) == 5


def test_passages_add_up_to_their_documents():
    texts = [" ".join(sentences()), "", "Short one.", names(120)]
    whole, split = build(texts), build(texts, passages=50)
    assert len(split.documents) == 4
    assert np.bincount(split.parents).tolist()[1:] == [1, 1, 2]
    for document, expected in enumerate(rows(whole)):
        parts = [row for row, parent in zip(rows(split), split.parents, strict=True) if parent == document]
        assert [word for part in parts for word in part] == expected


def test_a_length_below_one_is_refused():
    with pytest.raises(InputError, match="passages"):
        build(["cat"], passages=0)
