"""A corpus's languages, from py3langid's verdict on each row of a sample, and the function words of those
that have no list."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from statistics import mean, median

from topictk.text.languages import LISTED, NAMES, UNKNOWN, function_words
from topictk.text.row_languages import identifier
from topictk.text.sample import Sample
from topictk.text.tokenize.markup import blank_addresses, blank_markup

_FIRST_ROWS = 250
"""If all of these are in one language, the other rows are not asked about."""
_READ_BYTES, _WINDOW, _POOLED_ROWS = 4000, 160, 40
_VARIETIES = {"ary": "ar", "arz": "ar", "hbo": "he", "wuu": "zh"}
_CONFUSED = (("hr", "bs", "sr"), ("ar", "fa", "ur"))
"""The model mistakes Serbian in Latin letters, and Persian from an Arabic keyboard. Their lists do not."""
_LEAST_SHARE_OF_ROWS = 0.02
_SURE = 0.8
_LEAST_COVERAGE = 0.08
"""Function words are 10 to 55% of running text, and a stranger's list covers a few percent by chance."""
_GREEK = "\u0370"
"""The first letter after the Latin ones."""
_MOST_FOUND = 60
_LEAST_FREQUENCY = 0.002
_LEAST_WORDS = 40
"""With fewer distinct words, the frequent ones are as likely to be the subject."""


@dataclass(frozen=True)
class Found:
    code: str
    share: float
    """Of the sampled rows that are in any of the languages."""
    function_words: tuple[str, ...] = ()
    """Found in the text, commonest first, if the language has no list."""


def detect(sample: Sample) -> list[Found]:
    """The main languages, largest first. There may be none."""
    groups, sureness = _by_language(sample)
    asked = sum(map(sample.size, groups.values()))
    sizes: Counter[str] = Counter()
    found: dict[str, tuple[str, ...]] = {}
    listed: dict[str, frozenset[str]] = {}
    strays: list[int] = []
    for code, members in sorted(groups.items(), key=lambda group: (-sample.size(group[1]), group[0])):
        if code not in NAMES:  # numbers and codes
            continue
        if sample.size(members) < _LEAST_SHARE_OF_ROWS * asked:
            strays += members
            continue
        counts = sample.counts(members, _FIRST_ROWS)
        sure = mean(sureness[at] for at in members if at < len(sureness)) >= _SURE
        frequent = () if sure and code in LISTED else frequent_words(sample.words(members))
        own = function_words(code).every or frozenset(frequent)
        relative = max(listed, key=lambda other: _coverage(counts, listed[other]), default=None)
        known = frozenset().union(*listed.values())
        if relative and _coverage(counts, listed[relative]) >= max(
            _LEAST_COVERAGE, 4 * _coverage(counts, own - known)
        ):
            sizes[relative] += sample.size(members)  # it would add nothing to a list that is taken already
        elif (_is_not_latin(counts) and (sure or max(known, default="") < _GREEK)) or _fits(
            counts, own - known, frequent, sure, first=not listed, has_list=code in LISTED
        ):
            sizes[code], listed[code] = sample.size(members), own
            found[code] = () if code in LISTED else frequent
        elif code != "en":  # that would be keywords
            strays += members
    if sample.size(strays) >= 0.2 * asked:
        frequent, counts = frequent_words(sample.words(strays)), sample.counts(strays, _FIRST_ROWS)
        if _coverage(counts, set(frequent).difference(*listed.values())) >= 1.5 * _LEAST_COVERAGE:
            sizes[UNKNOWN], found[UNKNOWN] = sample.size(strays), frequent
    return [Found(code, size / sizes.total(), found[code]) for code, size in sizes.most_common()]


def given(sample: Sample, codes: Sequence[str]) -> list[Found]:
    """The languages that the user named. One with no list takes the rows that are in none of the others."""
    found = []
    for code in codes:
        members: Iterable[int] = () if code in LISTED else range(len(sample.rows))
        if members and len(codes) > 1:
            groups = _by_language(sample)[0]
            members = chain.from_iterable(groups[own] for own in groups if own == code or own not in codes)
        found.append(Found(code, 1 / len(codes), frequent_words(sample.words(members))))
    return found


def frequent_words(rows: list[list[str]]) -> tuple[str, ...]:
    """The words that behave as function words do: frequent, short, and spread evenly over the rows.

    Keywords and codes have none. Running text is told by its many words that occur only once, and by its
    frequent words, which come again within a row.
    """
    counts, holders = Counter(chain.from_iterable(rows)), Counter(chain.from_iterable(map(set, rows)))
    if len(counts) < _LEAST_WORDS or 4 * list(counts.values()).count(1) < len(counts):
        return ()
    total, longest = counts.total(), max(3, median(map(len, counts)) * 0.6)
    sizes = Counter(map(len, rows))

    def holders_by_chance(word: str) -> float:
        return sum(rows * (1 - (1 - counts[word] / total) ** size) for size, rows in sizes.items())

    ranked = sorted(counts, key=lambda word: (-counts[word], word))[: 3 * _MOST_FOUND]
    short = [word for word in ranked if len(word) <= longest and counts[word] >= _LEAST_FREQUENCY * total]
    expected = {word: holders_by_chance(word) for word in short if not any(map(str.isdigit, word))}
    even = [word for word in expected if holders[word] >= max(0.7 * expected[word], 2 + (len(rows) > 5))]
    repeats, by_chance = (sum(counts[word] - held[word] for word in even) for held in (holders, expected))
    return tuple(even[:_MOST_FOUND]) if repeats > 0.1 * by_chance else ()


def _by_language(sample: Sample) -> tuple[dict[str, list[int]], list[float]]:
    """The sample's positions under each code, and the probability of each row that was asked about."""
    groups: dict[str, list[int]] = defaultdict(list)
    windows: list[str] = []
    sureness: list[float] = []
    for at in range(len(sample.rows)):
        if at == _FIRST_ROWS:
            members = max(groups.values(), key=len)
            others = set(range(at)).difference(members)
            if sum(sureness[other] >= _SURE for other in others) < 2 and len(others) < 0.1 * at:
                members += range(at, len(sample.rows))
                break
        windows.append(_window(sample, at))
        code, probability = _identify(windows[-1])
        groups[code].append(at)
        sureness.append(probability)
    # Short rows are often mistaken one by one, and seldom when they are read together.
    pooled: dict[str, list[int]] = defaultdict(list)
    for members in groups.values():
        code, _ = _identify(" ".join(windows[at] for at in members[:_POOLED_ROWS]))
        pooled[_best_listed(code, sample, members)] += members
    return pooled, sureness


def _best_listed(code: str, sample: Sample, members: list[int]) -> str:
    rivals = next((codes for codes in _CONFUSED if code in codes), ())
    counts = sample.counts(members, _FIRST_ROWS) if rivals else None
    return max((code, *rivals), key=lambda own: _coverage(counts, function_words(own).every) if counts else 0)


def _identify(text: str) -> tuple[str, float]:
    code, probability = identifier().classify(text)
    if code == "yue" and probability < _SURE:  # a few characters can be in any kind of Chinese
        code = "zh"
    return _VARIETIES.get(code, code), probability


def _window(sample: Sample, at: int) -> str:
    """A stretch of the row's prose. Its place varies, as a row may open with a header or a translation."""
    text = blank_markup(sample.text(at, _READ_BYTES))
    start = at * 7919 % max(len(text) - _WINDOW, 1)
    window = " ".join(blank_addresses(text[start : start + _WINDOW]).split())
    return window if 2 * len(window) > min(len(text), _WINDOW) else " ".join(sample.words([at])[0])[:_WINDOW]


def _coverage(counts: Counter[str], words: Collection[str]) -> float:
    return sum(counts.get(word, 0) for word in words) / counts.total()


def _is_not_latin(counts: Counter[str]) -> bool:
    return _coverage(counts, [word for word in counts if word >= _GREEK]) > 0.5


def _fits(
    counts: Counter[str],
    own: frozenset[str],
    frequent: Sequence[str],
    sure: bool,
    first: bool,
    has_list: bool,
) -> bool:
    """Whether rows with these words are in the language that they were given, whose new words are `own`."""
    if has_list and _coverage(counts, set(frequent) - own) > max(_LEAST_COVERAGE, _coverage(counts, own) / 2):
        return False  # the text has function words, but they are another language's
    if not has_list and not sure:
        return False
    hits = [counts[word] for word in own if word in counts]
    # Many hits on a few words may be names or codes.
    varied = len(hits) >= min(max(sum(hits) ** 0.5 - 1, 2 if first else 3), 10)
    return (first and sure) or (varied and _coverage(counts, own) >= _LEAST_COVERAGE)
