"""Formats with one document on each line. A document's id is its line's number."""

import re

from topictk.core.reader import Cells, Reader, Source

_MALLET = re.compile(r"\s*([^\s,]*)[\s,]*([^\s,]*)[\s,]*(.*)", re.S)


class Lines(Reader):
    """Plain text with one document on each line."""

    name = "lines"
    suffixes = (".txt",)

    def read(self, source: Source) -> Cells:
        if not source.options.get("format"):
            source.note("Each line is a document. To read the file as one, set corpus.format to text.")
        return Cells(((line,) if line.strip() else () for line in source.lines()), ["text"])


class Mallet(Reader):
    """MALLET's import format: a name, a label and the text on each line."""

    name = "mallet"
    suffixes = (".mallet",)

    def read(self, source: Source) -> Cells:
        return Cells(map(_fields, source.lines()), ["name", "label", "text"])


def _fields(line: str) -> tuple[str, ...]:
    if line.count("\t") >= 2 and line.strip():  # Between tabs, a name or label may hold spaces.
        return tuple(line.split("\t", 2))
    match = _MALLET.match(line)
    return match.groups() if match and line.strip() else ()
