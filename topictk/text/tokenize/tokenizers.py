"""The built-in tokenizers. Each imports what it needs on first use."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from types import MappingProxyType

from topictk.core.tokenizer import Tokenizer
from topictk.text.tokenize.analysers import Kiwi, Mecab


class Words(Tokenizer):
    """Words of any script, with Chinese, Japanese and Thai segmented. The default, and the fastest."""

    name = "words"

    def split(self, text: str) -> Iterable[str]:
        from topictk.text.tokenize.words import spans_in

        return [token for _, _, token in spans_in(text) if token]


class Whitespace(Tokenizer):
    """For text that is already tokenised: what stands between spaces is kept as it is."""

    name = "whitespace"

    def split(self, text: str) -> Iterable[str]:
        return text.split()


def _short_pieces(text: str) -> Iterator[str]:
    """What nltk can take: it needs spaces between words, and quadratic time for some long strings."""
    from topictk.text.tokenize.words import UNSPACED_RUN, segment

    spaced = UNSPACED_RUN.sub(lambda run: f" {' '.join(segment(run[0]))} ", text.replace("’", "'"))
    words = [word for word in spaced.split() if len(word) <= 200]
    return (" ".join(words[start : start + 50]) for start in range(0, len(words), 50))


class Tweet(Tokenizer):
    """nltk's tokenizer for social media: keeps #hashtags, @handles and emoji, and shortens "soooooo"."""

    name = "tweet"

    @cached_property
    def _tokenize(self) -> Callable[[str], list[str]]:
        from nltk.tokenize import TweetTokenizer

        tokenize: Callable[[str], list[str]] = TweetTokenizer(
            reduce_len=True, match_phone_numbers=False
        ).tokenize
        return tokenize

    def split(self, text: str) -> Iterable[str]:
        return [token for piece in _short_pieces(text) for token in self._tokenize(piece)]


class Treebank(Tokenizer):
    """nltk's Penn Treebank rules, for English: keeps hyphenated compounds whole."""

    name = "treebank"

    @cached_property
    def _tokenize(self) -> Callable[[str], list[str]]:
        from nltk.tokenize import NLTKWordTokenizer

        tokenize: Callable[[str], list[str]] = NLTKWordTokenizer().tokenize
        return tokenize

    def split(self, text: str) -> Iterable[str]:
        tokens: list[str] = []
        for piece in _short_pieces(text):
            for token in self._tokenize(piece):
                # The rules cut "can't" and "gonna" into halves that no stop list holds.
                if tokens and (token.lower() == "n't" or (tokens[-1] + token).lower() in _RUN_TOGETHER):
                    tokens[-1] += token
                else:
                    tokens.append(token.rstrip(".") or token)  # the rules expect one sentence at a time
        return tokens


_RUN_TOGETHER = ("gonna", "wanna", "gotta")


BUILT_IN: Mapping[str, Tokenizer] = MappingProxyType(
    {tokenizer.name: tokenizer for tokenizer in (Words(), Whitespace(), Tweet(), Treebank(), Kiwi(), Mecab())}
)
