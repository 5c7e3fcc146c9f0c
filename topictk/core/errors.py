"""The errors that users see as one message, without a traceback."""

import re
from collections.abc import Iterable
from difflib import get_close_matches


class TopictkError(Exception):
    """Its message names the place, the cause and the mend."""


class InputError(TopictkError, ValueError):
    """The user's config, data or run folder is at fault."""


class PluginError(TopictkError):
    """A plugin broke its contract."""


class FitError(TopictkError):
    """Every fit of a run failed."""


def suggest(name: str, known: Iterable[str]) -> str:
    """The sentence that follows "unknown name": the nearest known one, or else all of them."""
    by_folded = {option.casefold(): option for option in known}
    if close := get_close_matches(name.casefold(), by_folded, n=1):
        return f"Did you mean {by_folded[close[0]]!r}?"
    return f"Choose from: {', '.join(by_folded.values())}." if by_folded else "There are none to choose from."


def printable(text: str) -> str:
    """The text without the control characters through which a file could drive the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "\N{REPLACEMENT CHARACTER}", text)
