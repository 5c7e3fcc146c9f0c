"""Turn text into word numbers. A compiled scan cuts it into chunks; Python reads each distinct chunk once."""

import re
from array import array
from enum import IntEnum, auto
from functools import cache

import numpy as np

from topictk.core.ragged import Ragged
from topictk.numerics.arrays import Array, Ints
from topictk.text.tokenize import byte_kernels as kernels
from topictk.text.tokenize.markup import blank_addresses
from topictk.text.tokenize.spellings import GAP, Numbering, Slices, Spellings, from_each_byte
from topictk.text.tokenize.splitting import GIVEN, TOKEN
from topictk.text.tokenize.words import LONGEST_WORD, WordRules, as_given, tokens_in

_CLOSED = re.compile(r"[.!?…。！？：؟।（）【】][”’»」]?$")

_ASCII_LETTER, _JOINER, _PUNCTUATION, _NOT_ASCII, _QUOTE, _ZERO, _FITS = (1 << bit for bit in range(7))
_TRAITS = np.array([_ZERO, _QUOTE, _QUOTE] + [_PUNCTUATION] * 125 + [_NOT_ASCII] * 128, np.uint8)
_TRAITS[list(b"-_&+#")] = _JOINER  # the word rules leave these in a token
_TRAITS[ord("a") : ord("z") + 1] = _ASCII_LETTER
_TRAITS[ord("0") : ord("9") + 1] = 0


class _Way(IntEnum):
    """How a chunk is read. Most are a word as they stand, and need no pattern."""

    WORD = auto()
    NOTHING = auto()
    QUOTED = auto()
    ASCII = auto()
    UNICODE = auto()
    NEXT_CHUNK = auto()


@cache
def _ways(keep_numbers: bool, are_tokens: bool) -> Array:
    """The way for each union of traits."""
    traits = np.arange(2 * _FITS) & ~(_JOINER * are_tokens)
    tests = {
        _Way.NEXT_CHUNK: traits & _ZERO > 0,
        _Way.QUOTED: traits & _QUOTE > 0,
        _Way.UNICODE: traits & _NOT_ASCII > 0,
        _Way.WORD: traits == _ASCII_LETTER | _FITS,
        _Way.NOTHING: (traits & ~_ASCII_LETTER == 0) | (traits & _ASCII_LETTER == 0) & (not keep_numbers),
    }
    return np.select(list(tests.values()), list(tests), _Way.ASCII).astype(np.uint8)


@cache
def _roles() -> Array:
    """Each byte's roles, given the next. Chunks hold all that words and addresses can, and little else."""
    roles = np.zeros((256, 256), np.uint8)
    roles[[byte > 2 and not chr(byte).isspace() for byte in range(256)]] = kernels.PUNCTUATION
    roles[list(b".!?:|()[]@\n")] |= kernels.NEW_SENTENCE  # with @, the RT of a retweet stands alone
    roles[ord("\n")] |= kernels.LINE_END
    roles[ord("-")] = kernels.DASH
    letters = np.array([byte > 127 or chr(byte).isalnum() for byte in range(256)])
    for joiner in b"-'`_.&@":
        roles[joiner, letters] |= kernels.CONTINUES
    roles[ord(","), [*b"0123456789", *range(128, 256)]] |= kernels.CONTINUES
    roles[ord('"'), 0xD7] |= kernels.CONTINUES  # in a Hebrew abbreviation
    roles[list(b"+#")] |= kernels.CONTINUES
    roles[letters] = kernels.STARTS | kernels.CONTINUES
    roles[ord("A") : ord("Z") + 1] |= kernels.CAPITAL
    roles[[ord(TOKEN), ord(GIVEN)]] = kernels.QUOTES
    return roles.T.ravel()  # the first byte of a pair is its low one


class Lexicon:
    """The words seen so far, numbered in order of appearance."""

    def __init__(self, rules: WordRules, addresses: bool) -> None:
        """With `addresses`, those are left out."""
        self.numbers = Spellings()
        self._rules = rules
        self._addresses = addresses
        self._chunks = Numbering()
        self._scratch = np.empty(0, np.int32)  # kept, as fresh pages cost as much as filling them
        self._meanings, self._several = array("i", [GAP]), array("i", [0])  # see `kernels.expand`

    def read(self, rows: Slices) -> tuple[Ragged, Array]:
        """The word numbers of rows that `Splitter.prepare` made, and the break before each (uint8)."""
        row_starts = np.append(0, np.cumsum(rows.lengths() + 1)).astype(np.int32)
        size = int(row_starts[-1]) // 64 * 64 + 128  # the kernels read ahead
        text = np.zeros(size, np.uint8)
        kernels.join(rows.text, rows.bounds, text)
        if len(self._scratch) < 2 * size:
            self._scratch = np.empty(3 * size, np.int32)
        bounds, roles = self._scratch, np.zeros(size, np.uint8)
        kernels.look_up(from_each_byte(text, np.uint16), _roles(), roles)
        count = kernels.cut(text.view(np.uint64), roles.view(np.uint64), bounds)
        between = np.empty(count, np.uint8)
        kernels.breaks_between(from_each_byte(roles, np.uint64), bounds, between)
        strings = Slices(text, bounds[: 2 * count].reshape(count, 2))
        chunks, new = self._chunks.number(strings)
        self._learn(strings.take(new))
        firsts = np.searchsorted(bounds[: 2 * count], row_starts) // 2
        words, offsets, breaks = self._scratch, np.zeros_like(firsts), np.empty(2 * size, np.uint8)
        meanings, several = np.frombuffer(self._meanings, np.int32), np.frombuffer(self._several, np.int32)
        kernels.expand(chunks, firsts, between, meanings, several, words, offsets, breaks)
        return Ragged(words[: offsets[-1]].copy(), offsets), breaks[: offsets[-1]].copy()

    def _learn(self, chunks: Slices) -> None:
        """Find the words of new chunks."""
        ways, meanings = self._plain(chunks, are_tokens=False)
        for way in (_Way.QUOTED, _Way.ASCII, _Way.UNICODE):
            if len(some := np.flatnonzero(ways == way)):
                meanings[some] = (
                    self._quoted(chunks.take(some))
                    if way == _Way.QUOTED
                    else self._split(chunks.take(some), way)
                )
        self._meanings.frombytes(meanings.tobytes())

    def _plain(self, strings: Slices, are_tokens: bool) -> tuple[Array, Ints]:
        """Each string's way, and its number if it is a word as it stands."""
        lengths = strings.lengths()
        traits, numbers = np.empty(len(lengths), np.uint8), np.full(len(lengths), GAP, np.int32)
        kernels.traits_of(strings.text, strings.bounds, _TRAITS, traits)
        traits |= np.uint8(_FITS) * ((self._rules.min_length <= lengths) & (lengths <= LONGEST_WORD))
        ways = _ways(self._rules.keep_numbers, are_tokens).take(traits)
        plain = np.flatnonzero(ways == _Way.WORD)
        numbers[plain] = self.numbers.add(strings.take(plain))
        return ways, numbers

    def _quoted(self, chunks: Slices) -> Ints:
        read = {GIVEN: as_given, TOKEN: self._rules.word}
        return self.numbers.add([read[chunk[0]](chunk[1:]) for chunk in chunks.strings()])

    def _split(self, chunks: Slices, way: _Way) -> Ints:
        """The meanings of chunks that may hold any number of words."""
        joined = "\0" + chunks.decoded()[:-1]
        tokens = Slices.of(tokens_in(blank_addresses(joined) if self._addresses else joined), " ")
        ways, found = self._plain(tokens, are_tokens=True)
        others = np.flatnonzero((ways == _Way.ASCII) | (ways == _Way.UNICODE))
        written = tokens.take(others).strings()
        words = {token: self._rules.word(token) for token in set(written)}
        found[others] = self.numbers.add(list(map(words.__getitem__, written)))

        heads = np.flatnonzero(ways == _Way.NEXT_CHUNK)
        found[heads] = sizes = np.diff(heads, append=len(found)) - 1
        closes = np.zeros(len(heads), np.int32)
        if way == _Way.UNICODE:
            closes[[bool(_CLOSED.search(chunk[-2:])) for chunk in chunks.strings()]] = kernels.NEW_SENTENCE
        places = len(self._several) + heads + np.arange(len(heads))
        self._several.frombytes(np.insert(found, heads + 1, closes).tobytes())
        return np.where((sizes == 1) & (closes == 0), found.take(heads + 1, mode="clip"), -places)
