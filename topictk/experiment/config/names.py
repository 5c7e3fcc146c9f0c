"""Models' names, which become folders on any system that a run is copied to."""

import re
import unicodedata

from topictk.experiment.config.nodes import Node, shown
from topictk.experiment.config.problems import Problems
from topictk.experiment.store.folder import OWN_ENTRIES

LONGEST = 120
"""Bytes of UTF-8."""

_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\..*)?")


class Names:
    """The names taken so far."""

    def __init__(self, problems: Problems) -> None:
        self._problems = problems
        self._taken: dict[str, tuple[str, Node]] = {}

    def take(self, name: str, node: Node) -> None:
        folded = unicodedata.normalize("NFKC", name).casefold()
        if fault := _unsafe(name, folded):
            self._problems.add(node, f"The name {shown(name)} {fault}")
        elif folded in self._taken:
            other, first = self._taken[folded]
            alike = "" if other == name else f" as {other!r}, which is the same folder on Windows and macOS"
            mend = "Remove the repeat from its grid" if first is node else "Give each model its own `name`"
            self._problems.add(node, f"The name {name!r} is already used at {first.place}{alike}. {mend}.")
        else:
            self._taken[folded] = name, node


def _unsafe(name: str, folded: str) -> str | None:
    wordlike = all(unicodedata.category(letter)[0] in "LMN" or letter in "_-+. " for letter in name)
    if not wordlike or not name[0].isalnum() or name[-1] in ". ":
        return (
            "is not safe as a folder's name. Begin with a letter or digit, and go on with letters, digits, "
            "and - _ + . or spaces between them."
        )
    if len(name.encode()) > LONGEST:
        return (
            f"is longer than {LONGEST} bytes. Shorten it, or list its grid's models with names of their own."
        )
    if folded in OWN_ENTRIES:
        return "is kept for the run folder's own files. Give the model another `name`."
    if _WINDOWS_DEVICE.fullmatch(folded):
        return "can't be a folder's name on Windows. Give the model another `name`."
    return None
