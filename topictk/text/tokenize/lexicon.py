"""Turn text into word numbers. A compiled scan cuts it into chunks; Python reads each distinct chunk once."""

import re
import secrets
from array import array
from enum import IntEnum, auto
from functools import cache, partial

import numpy as np

from topictk.core.ragged import Ragged
from topictk.numerics.arrays import Array, Ints
from topictk.text.tokenize import byte_kernels as kernels
from topictk.text.tokenize.markup import blank_addresses
from topictk.text.tokenize.splitting import GIVEN, TOKEN
from topictk.text.tokenize.words import LONGEST_WORD, TokenFinder, WordRules, as_given

GAP = 0
"""The number of the word "", which stands where something was left out, so that no phrase spans it."""

_NEXT_CHUNK = -1
_SLOTS_PER_CHUNK = 4
_TOKENS_AT_ONCE = 1 << 13

_CLOSED = re.compile(r"[.!?…。！？：؟।（）【】][”’»」]?$")

_ASCII_LETTER, _DIGIT, _PUNCTUATION, _NOT_ASCII, _QUOTE = 1, 2, 4, 8, 16
_TRAITS = np.array([0, _QUOTE, _QUOTE] + [_PUNCTUATION] * 125 + [_NOT_ASCII] * 128, np.uint8)
_TRAITS[ord("a") : ord("z") + 1] = _ASCII_LETTER
_TRAITS[ord("0") : ord("9") + 1] = _DIGIT


class _Way(IntEnum):
    """How a chunk is read. Most are a word as they stand, and need no pattern."""

    WORD = auto()
    NOTHING = auto()
    QUOTED = auto()
    ASCII = auto()
    UNICODE = auto()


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

    def __init__(self, rules: WordRules, finder: TokenFinder, addresses: bool) -> None:
        """With `addresses`, those are left out."""
        self.numbers: dict[str, int] = {"": GAP}
        self._rules = rules
        self._addresses = addresses
        self._tokens = finder.tokens
        self._number_of = cache(partial(_number, self.numbers, rules))
        # No text can be made to collide under a multiplier that it doesn't know. No result depends on it.
        self._salt = np.uint64(secrets.randbits(64) | 1)
        self._keys = np.zeros((2 * _TOKENS_AT_ONCE, 2), np.uint64)  # no chunk has the number 0, or its key
        self._table = np.zeros(_SLOTS_PER_CHUNK * len(self._keys), np.uint32)
        self._known = 0
        self._scratch = np.empty(0, np.int32)  # kept, as fresh pages cost as much as filling them
        self._meanings, self._several = array("i", [GAP]), array("i", [0])  # see `kernels.expand`

    def read(self, rows: list[bytes]) -> tuple[Ragged, Array]:
        """The word numbers of rows that `Splitter.prepare` made, and the break before each (uint8)."""
        row_starts = (np.cumsum([0, *map(len, rows)]) + np.arange(len(rows) + 1)).astype(np.int32)
        size = int(row_starts[-1]) // 64 * 64 + 128  # the kernels read ahead
        text = np.frombuffer(bytearray(b"\0").join([*rows, bytes(size - row_starts[-1])]), np.uint8)
        if len(self._scratch) < 2 * size:
            self._scratch = np.empty(3 * size, np.int32)
        bounds, roles = self._scratch, np.zeros(size, np.uint8)
        kernels.roles_of(_from_each_byte(text, np.uint16), _roles(), roles)
        count = kernels.cut(text.view(np.uint64), roles.view(np.uint64), bounds)
        between = np.empty(count, np.uint8)
        kernels.breaks_between(_from_each_byte(roles, np.uint64), bounds, between)
        chunks = self._numbered(text, bounds, count)
        firsts = np.searchsorted(bounds[: 2 * count], row_starts) // 2
        words, offsets, breaks = self._scratch, np.zeros_like(firsts), np.zeros(2 * size, np.uint8)
        meanings, several = np.frombuffer(self._meanings, np.int32), np.frombuffer(self._several, np.int32)
        kernels.expand(chunks, firsts, between, meanings, several, words, offsets, breaks)
        return Ragged(words[: offsets[-1]].copy(), offsets), breaks[: offsets[-1]].copy()

    def _numbered(self, text: Array, bounds: Array, count: int) -> Array:
        """The chunks' numbers. The new ones are learned."""
        eights, chunks = _from_each_byte(text, np.uint64), np.empty(count, np.uint32)
        wanted, found = np.empty((_TOKENS_AT_ONCE, 2), np.uint64), [np.empty(0, np.int32)]
        for start in range(0, count, _TOKENS_AT_ONCE):
            some, firsts = chunks[start : start + _TOKENS_AT_ONCE], np.empty(_TOKENS_AT_ONCE, np.int32)
            if self._known + len(some) >= len(self._keys):
                self._grow()
            table = self._table, self._keys, self._salt
            fresh = kernels.number(eights, bounds[2 * start :], *table, self._known, wanted, some, firsts)
            found.append(start + firsts[:fresh])
            self._known += fresh
        if len(new := np.concatenate(found)):
            spelled, traits = np.empty(len(text) + len(new), np.uint8), np.empty(len(new), np.uint8)
            size = kernels.spell(text, bounds, new, _TRAITS, spelled, traits)
            lengths = bounds[2 * new + 1] - bounds[2 * new]
            self._learn(spelled[: size - 1].tobytes().decode().split("\0"), self._ways(traits, lengths))
        return chunks

    def _grow(self) -> None:
        old, self._keys = self._keys[: self._known + 1], np.zeros((2 * len(self._keys), 2), np.uint64)
        self._keys[: len(old)] = old
        self._table = np.zeros(2 * len(self._table), np.uint32)
        kernels.rehash(old, self._table, self._salt)

    def _learn(self, chunks: list[str], ways: Ints) -> None:
        """Find the words of new chunks."""
        spellings, numbers = np.fromiter(chunks, object, len(chunks)), self.numbers
        meanings = np.full(len(chunks), GAP, np.int32)
        plain, quoted = ways == _Way.WORD, ways == _Way.QUOTED
        meanings[plain] = [numbers.setdefault(word, len(numbers)) for word in spellings[plain].tolist()]
        meanings[quoted] = list(map(self._number_of, spellings[quoted].tolist()))
        for way in (_Way.ASCII, _Way.UNICODE):
            if some := spellings[ways == way].tolist():
                meanings[ways == way] = self._split(some, way)
        self._meanings.frombytes(meanings.tobytes())

    def _split(self, chunks: list[str], way: _Way) -> Ints:
        """The meanings of chunks that may hold any number of words."""
        joined = "\0".join(["", *chunks])
        tokens = self._tokens(blank_addresses(joined) if self._addresses else joined)
        found = np.fromiter(map(self._number_of, tokens), np.int32, len(tokens))
        heads = np.flatnonzero(found == _NEXT_CHUNK)
        found[heads] = sizes = np.diff(heads, append=len(found)) - 1
        closes = np.zeros(len(chunks), np.int32)
        if way == _Way.UNICODE:
            closes[[bool(_CLOSED.search(chunk[-2:])) for chunk in chunks]] = kernels.NEW_SENTENCE
        places = len(self._several) + heads + np.arange(len(heads))
        self._several.frombytes(np.insert(found, heads + 1, closes).tobytes())
        return np.where((sizes == 1) & (closes == 0), found.take(heads + 1, mode="clip"), -places)

    def _ways(self, traits: Array, lengths: Ints) -> Ints:
        fits = (self._rules.min_length <= lengths) & (lengths <= LONGEST_WORD)
        tests = {
            _Way.QUOTED: traits & _QUOTE > 0,
            _Way.UNICODE: traits & _NOT_ASCII > 0,
            _Way.WORD: (traits & ~np.uint8(_DIGIT) == _ASCII_LETTER) & fits,
            _Way.NOTHING: (traits & _ASCII_LETTER == 0) & (not self._rules.keep_numbers),
        }
        return np.select(list(tests.values()), list(tests), _Way.ASCII)


def _number(numbers: dict[str, int], rules: WordRules, token: str) -> int:
    if not token:
        return GAP
    if token == "\0":
        return _NEXT_CHUNK
    if token.isalnum() and token.isascii() and not (rules.keep_numbers and token.isdigit()):
        is_word = rules.min_length <= len(token) <= LONGEST_WORD and not token.isdigit()
        return numbers.setdefault(token, len(numbers)) if is_word else GAP
    word = as_given(token[1:]) if token[0] == GIVEN else rules.word(token.removeprefix(TOKEN))
    return numbers.setdefault(word, len(numbers))


def as_bytes(words: list[str]) -> Array:
    """The words in UTF-8, with a zero after each, to be looked at all at once."""
    return np.frombuffer(("\0".join(words) + "\0").encode(), np.uint8)


def _from_each_byte(values: Array, kind: type[np.generic]) -> Array:
    """A view in which item i is the bytes from i on."""
    return np.ndarray(len(values) - np.dtype(kind).itemsize + 1, kind, values, strides=(1,))
