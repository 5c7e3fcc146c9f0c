"""Words as a speaker would count them. The sentences are model-written."""

import sys
from dataclasses import replace

import pytest

from tests.text.making import build, rows
from topictk.core.errors import InputError
from topictk.text.build import apply_recipe
from topictk.text.highlight import counted_as, word_spans

CASES = [
    ("ko", "정부는 정부가 정부의 정부에서는 학교를 AI를 AI가", "정부 정부 정부 정부 학교 ai ai"),
    ("ko", "국가 국가를 국가의 결과 결과가 시민들은 2021년에 것으로", "국가 국가 국가 결과 결과 시민"),
    ("ko", "비판했다 비판하는 먹었다 먹고 먹는다 있었지만", "비판 비판 먹다 먹다 먹다"),
    ("ko", "돼지고기를 불법하도급 삼성손해보험 개선돼야", "돼지고기 불법하도급 삼성손해보험 개선"),
    ("ko", "4차산업혁명을 1인가구 2차에서 3차례 1인당", "4차산업혁명 1인가구"),
    ("ja", "まんがはたのしい。うれしいです。", "まんが たのしい うれしい"),
    ("ja", "そばを食べた。本を読んでいる。早く帰ろうと思った。", "そば 食べる 本 読む 早い 帰る 思う"),
    ("ja", "コンピューターとコンピューターとコンピュータ", "コンピューター コンピューター コンピューター"),
    ("ar", "الحكومة والحكومة للحكومة بالحكومة حكومته فى ايضا وكذلك", " ".join(["الحكومة"] * 5)),
    ("ar", "أسعار أسعار اسعار علي على والد", "أسعار أسعار أسعار علي والد"),
    ("ar", "الدولة والدولة والدعم والدته والد بالغرب بالغة", "الدولة الدولة الدعم والدته والد الغرب بالغة"),
    ("ar", "علي وعليها وعلي", "علي علي"),
    ("ar", "اللجنة اللجنة لجنة للجنة للحكومة", "اللجنة اللجنة اللجنة اللجنة الحكومة"),
    ("ar", "و2020 الـ20 بـ30 وGoogle لـYouTube", "google youtube"),
    ("he", "ב-Google וGoogle ה-20 ב2020 ועדה הוועדה וועדה", "google google ועדה ועדה ועדה"),
    ("tr", "Kur'an Kur'an'ı kur O'Brien'ın COVID-19'un", "kur'an kur'an kur o'brien covid-19"),
    ("tr", "hükümet hükûmetin mahkûm mahkum", "hükümet hükümet mahkum mahkum"),
    ("fa", "کیفیت كيفيت کتاب کتاب\u200cها", "کیفیت کیفیت کتاب کتاب"),
    ("he", "הממשלה לממשלה ובממשלה משפט המשפט וגם שפה", "ממשלה ממשלה ממשלה משפט משפט שפה"),
    ("tr", "Ankara'da Ankara'nın 2021'de Irmak IRMAK Instagram", "ankara ankara ırmak ırmak instagram"),
    ("tr", "evlerinde evden oyuncular oyunu", "ev ev oyuncu oyun"),
    ("el", "κυβέρνηση κυβέρνηση ΚΥΒΕΡΝΗΣΗ ΕΙΝΑΙ", "κυβέρνηση κυβέρνηση κυβέρνηση"),
    ("de", "Straße Straße STRASSE", "straße straße straße"),
    ("ru", "ёлка ёлка елка", "ёлка ёлка ёлка"),
    ("sr", "vlada vlada влада", "vlada vlada vlada"),
    ("ro", "ţară țară şi", "țară țară"),
    ("ca", "l'últim últim anar-se'n", "últim últim anar"),
    ("es", "joven jóvenes cine cines luz luces país países", "joven joven cine cine luz luz país país"),
    ("it", "i rischi dell'AI danno lavoro ai giovani con la A.I.", "rischi AI danno lavoro giovani AI"),
]


@pytest.mark.parametrize(("language", "text", "expected"), CASES)
def test_forms_are_counted_as_one_in_training_new_text_and_highlights(language, text, expected):
    corpus = build([text], language=language)
    assert rows(corpus) == rows(apply_recipe(corpus, [text])) == [expected.split()]
    assert [corpus.vocabulary[word] for *_, word in word_spans(corpus, text)] == expected.split()


def test_an_unseen_form_is_found_as_it_is_written():
    corpus = build(["정부가 학교를 정부의"], language="ko")
    assert word_spans(corpus, "새 정부도") == [(2, 5, corpus.vocabulary.index("정부"))]
    assert counted_as(corpus, "정부와") == [corpus.vocabulary.index("정부")]


def test_the_users_lists_apply_to_all_forms():
    text = "정부가 정부는 학교를 평가를 평가"
    assert rows(build([text], language="ko", extra_stop_words=["정부"])) == [["학교", "평가", "평가"]]
    assert rows(build([text], language="ko", merge_variants=False)) == [text.split()]


def test_an_acronym_is_told_from_stress_by_how_often_it_is_in_capitals():
    texts = [
        f"The {kind} of ALL in children is SO low, so they say, so often, so far, so good."
        for kind in ("rate", "risk")
    ]
    assert build(texts).vocabulary == ["ALL", "children", "far", "good", "low", "rate", "risk", "say"]


def test_a_second_reading_keeps_the_passages():
    texts = ["Le imprese usano l'AI per il lavoro. " * 6, "", "Il governo parla ai giovani."]
    corpus = build(texts, passages=10, language="it", phrases=False)
    assert "".join(corpus.texts) == "".join(texts)
    assert rows(corpus) == rows(apply_recipe(corpus, texts))
    assert corpus.counts[:, corpus.vocabulary.index("AI")].sum() == 6


def test_a_recipe_of_the_first_format_finds_the_parts_of_words_that_it_holds():
    corpus = build(["node js pm2 정부가 食 べた"], language="en", tokenizer="whitespace")
    old = {"format": 1, "settings": {}, "languages": [{"code": "ko", "stop_words": ["js"]}]}
    new = apply_recipe(replace(corpus, recipe={"text": old}), ["Node.js PM2.5 정부가 そばを食べた"])
    assert rows(new) == [["node", "pm2", "정부가", "食", "べた"]]
    assert [span[:2] for span in word_spans(new, "Node.js 食べた")] == [(0, 4), (8, 9), (9, 11)]


@pytest.mark.parametrize(
    ("language", "name", "module"), [("ko", "kiwi", "kiwipiepy"), ("ja", "mecab", "unidic_lite")]
)
def test_an_analyser_is_recommended_and_used_only_if_named(language, name, module, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    assert any(f"tokenizer: {name}" in note for note in build(["학교 学校"], language=language).notes)
    with pytest.raises(InputError, match="pip install"):
        build(["학교 学校"], tokenizer=name)


@pytest.mark.parametrize("tokenizer", ["tweet", "treebank"])
def test_a_recipe_of_the_first_format_keeps_its_pieces_and_marks(tokenizer):
    corpus = build(["食 べた מנכ״ל"], language="en", tokenizer="whitespace")
    settings = {"tokenizer": tokenizer, "protected_words": ["מנכ״ל"]}
    old = {"format": 1, "settings": settings, "languages": [{"code": "ja"}]}
    new = apply_recipe(replace(corpus, recipe={"text": old}), ["そばを食べた מנכ״ל"])
    assert rows(new) == [["食", "べた", "מנכ״ל"]]


@pytest.mark.parametrize("mark", '״"')
def test_a_listed_phrase_is_found_with_either_mark(mark):
    corpus = build([f"מנכ{mark}ל החברה שלום"], language="he", extra_stop_words=["מנכ״ל החברה"])
    assert rows(corpus) == [["שלום"]]


def test_welsh_clitics_come_off():
    assert rows(build(["Mae hi'n rhoi'r llyfr i'n hysgol"], language="cy")) == [["rhoi", "llyfr", "hysgol"]]
