"""Singular and plural as one term. A term need not be a word, as the commonest of its forms is shown."""

import re
from collections.abc import Callable

import numpy as np

from topictk.numerics.arrays import Array, Bools

_OWN_WORDS = frozenset(
    """
    news species series means goods arms customs glasses aids windows rights odds premises proceedings
    savings earnings belongings surroundings headquarters quarters manners minutes remains riches thanks
    regards spirits woods works greens blues shorts fries commons lords marines futures securities
    humanities lives leaves clothes contents credentials damages corps
    lens bias alias atlas canvas chaos christmas diabetes measles mumps rabies herpes ethos cosmos kudos
    mars sars mers aries gas ios dos gps sms cms dns aws ups abs ems cbs pbs nhs irs ins ares https
    rails pandas jenkins wales athens orleans angeles vegas texas kansas philippines andes
    williams roberts adams edwards peters richards stevens andrews matthews phillips daniels jones james
    """.split()  # noqa: SIM905
)
"""They end in s, and are not the plural of the word without it, or commonly mean something else."""
_NOUNS_IN_IE = """
    movie cookie calorie tie lie die pie zombie rookie selfie smoothie veggie brownie hoodie goalie prairie
    sortie genie hippie newbie foodie freebie
"""
_PAIRS = """
    men:man women:woman children:child feet:foot teeth:tooth mice:mouse geese:goose wives:wife knives:knife
    wolves:wolf halves:half shelves:shelf thieves:thief loaves:loaf calves:calf analyses:analysis
    crises:crisis hypotheses:hypothesis theses:thesis diagnoses:diagnosis criteria:criterion
    phenomena:phenomenon indices:index matrices:matrix vertices:vertex stimuli:stimulus fungi:fungus
    gases:gas biases:bias lenses:lens aliases:alias quizzes:quiz menus:menu gurus:guru bureaus:bureau
    cpus:cpu gpus:gpu apis:api taxis:taxi kpis:kpi iraqis:iraqi israelis:israeli saudis:saudi nazis:nazi
    pakistanis:pakistani businessmen:businessman chairmen:chairman fishermen:fisherman gunmen:gunman
    policemen:policeman congressmen:congressman gentlemen:gentleman
"""
IRREGULAR = dict(re.findall(r"(\w+):(\w+)", _PAIRS)) | {f"{noun}s": noun for noun in _NOUNS_IN_IE.split()}
_LAST_LETTERS = frozenset("shxzo")
_NO_PLURAL = ("ss", "us", "is", "ics", "0s")  # the 1990s are not 1990
_PLAIN_PLURAL = frozenset(f"{letter}s" for letter in "abdfgklmnprtwy")  # the commonest case, told quickly
_TAKES_ES = ("ss", "us", "ch", "sh", "x", "z", "o")


def _english(word: str) -> str:
    """A noun that may take -es gains the e, so that "churches" and "caches" both just lose their s."""
    if word in IRREGULAR:
        word = IRREGULAR[word]
    elif word[-1] not in _LAST_LETTERS or word in _OWN_WORDS:
        return word
    elif word[-2:] in _PLAIN_PLURAL and len(word) > 2:
        return word[:-1]
    elif word[-1] == "s" and len(word) > 2 and not word.endswith(_NO_PLURAL):
        word = f"{word[:-3]}y" if word.endswith("ies") else word[:-1]
    elif word[-2:] == "cs" and word.endswith(_NOUNS_IN_IC):
        word = word[:-1]
    return f"{word}e" if len(word) > 2 and word.endswith(_TAKES_ES) else word


_NOUNS_IN_IC = tuple(
    f"{noun}s"
    for noun in """
    topic clinic critic metric characteristic antibiotic epidemic pandemic fabric plastic catholic comic
    cleric heuristic relic skeptic sceptic lyric tactic
    """.split()  # noqa: SIM905
)
"""Any other word in -ics is taken for a field, such as "economics", which is not "economic"."""


def _by_endings(own_words: str, *endings: tuple[str, str]) -> Callable[[str], str]:
    """A rule that rewrites the first ending that fits, after at least two letters."""
    own = frozenset(own_words.split())
    patterns = [(re.compile(f"(?<=..){ending}$"), singular) for ending, singular in endings]

    def singular(word: str) -> str:
        if word[-1] in "sx" and len(word) > 2 and word not in own:
            for pattern, ending in patterns:
                if match := pattern.search(word):
                    return word[: match.start()] + ending
        return word

    return singular


_SPANISH_OWN_WORDS = frozenset(
    ["país", "mes", "inglés", "francés", "interés", "gas", "dios", "lunes", "martes", "crisis"]
)
_SPANISH_ENDING = re.compile("(?<=..[aeoé])s$|(?<=..[íú])es$")
_SILENT_E = re.compile("(?:(?<=[aeiouáéíóú][lrndjyc])|(?<=^país)|(?<=^mes)|(?<=^gas)|(?<=^dios))e$")
_MOVING_ACCENT = re.compile("[áéíóú](?=n$|[^aeiou]{1,2}en$)")


def _spanish(word: str) -> str:
    """Both numbers lose a last e, as "cines" adds only s, and the accents that move, as in "jóvenes"."""
    if word in _SPANISH_OWN_WORDS:
        return word
    word = _SILENT_E.sub("", _SPANISH_ENDING.sub("", word))
    word = _MOVING_ACCENT.sub(lambda vowel: "aeiou"["áéíóú".index(vowel[0])], word)
    return f"{word[:-1]}c" if word.endswith("z") else word


SINGULARS: dict[str, Callable[[str], str]] = {
    "en": _english,
    "es": _spanish,
    "pt": _by_endings(
        "país deus cais",
        ("(?:ões|ães)", "ão"),
        ("ais", "al"),
        ("[eé]is", "el"),
        ("óis", "ol"),
        ("ns", "m"),
        ("(?<=país)es|(?<=mes)es", ""),
        ("(?<=[aeiou][rz])es", ""),
        ("(?<=[aeo])s", ""),
    ),
    "fr": _by_endings(
        "cours fonds fois fils mois pays temps paris sens frais poids bois taux mars",
        ("(?<=eau)x", ""),
        ("(?<=eu)x", ""),
        ("(?<=trav)aux", "ail"),
        ("aux", "al"),
        ("(?<!s)s", ""),
    ),
}
"""For the languages whose plural is a regular ending."""


def may_change(last_bytes: Array) -> Bools:
    """Whether the English rule may change each word, unless it is in `IRREGULAR`. Most it leaves."""
    return np.array([chr(byte) in _LAST_LETTERS for byte in range(256)]).take(last_bytes)
