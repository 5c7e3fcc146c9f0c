"""What editors and word processors do to YAML, and what to say when the parser gives up."""

import re

import yaml

from topictk.experiment.config.nodes import TOO_DEEP

# The spaces that give a line its structure: before a key, and after a dash, colon or comma.
_STRUCTURE = re.compile(r"^[ \xa0-]*(?:\w+[ \xa0]*:[ \xa0]*)?|[,\[{]\xa0+", re.MULTILINE)
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")
_CURLY = re.compile("[“„”](.*)[”“]|[‘‚](.*)[’‘]")

_CAUSES = (
    (r"^[ -]*\t", "The line is indented with a tab, which YAML doesn't allow. Indent with spaces."),
    (r"^\s*[–—•]\s", "The line begins with a typographic dash or bullet. Begin a list's item with `- `."),
    (r"^[ -]*\w+\s*=", "Write `key: value`, with a colon in place of `=`."),
    (r"^[ -]*\w\w+(:\S|：)", "A key needs a plain colon and then a space: `key: value`."),
    (r"[“”„]", "The line has curly quotes. Use straight ones."),
    (r"^[ -]*\w+: +[^\s'\"\[{][^#]*:(\s|$)", "A value that holds a colon needs quotes around it."),
    (r"(^[ -]*|: +)[*&@%`]", "A value that begins with *, &, @, % or ` needs quotes around it."),
)
BACKSLASH = (
    "Between double quotes a backslash starts an escape, such as \\n. "
    "Put a Windows path or a pattern in single quotes."
)


def tidy(text: str) -> str:
    """Undo what can't be meant: no-break spaces as indentation, a README's code fence, stray marks."""
    lines = re.sub(r"\r+\n|\r", "\n", text).lstrip("\ufeff").rstrip("\x1a\x00")
    lines = re.sub(r"^[ \t]+(?=#|$)", lambda blank: " " * len(blank[0]), lines, flags=re.MULTILINE)
    lines = re.sub(r"^```\w* *$", "", lines, flags=re.MULTILINE)
    return _STRUCTURE.sub(lambda start: start[0].replace("\xa0", " "), lines)


def unquoted(scalar: str) -> str:
    """A bare scalar without the curly quotes that a word processor put in place of straight ones."""
    if quoted := _CURLY.fullmatch(scalar):
        return quoted[1] or quoted[2] or ""
    if scalar.startswith(("“", "„", "‘")):
        raise ValueError("A curly quote opens here, and YAML doesn't take it for a quote. Use straight ones.")
    return scalar.strip("\xa0")


def explain(error: Exception, text: str) -> tuple[int, str]:
    """The line of a syntax error, from 1, and its cause in the user's terms where that can be told."""
    if text.startswith("{\\rtf"):
        return 1, "The file was saved as rich text. Save it as plain text."
    if not isinstance(error, yaml.MarkedYAMLError):
        found = _CONTROL.search(text)
        line = text.count("\n", 0, found.start()) + 1 if found else 1
        return line, "The line holds a control character. Save the config as plain UTF-8 text."
    lines = text.split("\n")
    at = min(error.problem_mark.line if error.problem_mark else 0, len(lines) - 1)
    start = min(error.context_mark.line, at) if error.context_mark else at
    problem, context = error.problem or "", error.context or ""
    if "depth" in problem:
        return at + 1, TOO_DEEP
    if "escape" in problem or "hex" in problem:
        return at + 1, BACKSLASH
    if "quoted scalar" in context:
        mend = f" {BACKSLASH}" if '\\"' in lines[start] else " Close it."
        return start + 1, f"A quote opens here and never closes.{mend}"
    # A slip often shows only on the line after it.
    for line in (at, start if "key" in context else max(at - 1, 0)):
        for pattern, cause in _CAUSES:
            if re.search(pattern, lines[line][:500]):
                return line + 1, cause
    if "flow" in context and error.context_mark:
        return start + 1, "A bracket opens here, and a comma or its closing bracket is missing."
    mend = "Check that it lines up with the keys beside it, and that each key has `: ` after it."
    return (start if "key" in context else at) + 1, f"This is not valid YAML ({problem}). {mend}"
