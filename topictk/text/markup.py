"""Blank out HTML, URLs and e-mail addresses. Every character keeps its position, for highlighting.

No pattern looks past the next place where it could start again, so the time is linear in the text.
"""

import html
import re

import regex

PAD = "\xad"
"""A soft hyphen: it fills the room that an entity leaves inside a word, and words ignore it."""

_ENTITY = re.compile(
    r"&(?:amp;){0,3}(?:#\d{1,7};|#[xX][\da-fA-F]{1,6};|[a-zA-Z]\w{1,31};|(?:nbsp|amp|quot)\b)", re.ASCII
)
_VALUE = r"""\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s<>]++)"""
_HTML = regex.compile(
    rf"""<(?:
        (?P<code>(?i:script|style))\b[^<>]*+>(?:[^<]++|<(?!/?(?i:script|style)\b))*+</(?i:script|style)\s*+>
      | !--(?:[^<-]++|<(?!!--)|-(?!->))*+-->
      | !\[CDATA\[
      | (?:!(?i:doctype)|\?xml)[^<>]*+>
      | /?(?P<tag>[a-zA-Z][\w:-]*+)
        # Without a value in it, "a <b and c> d" is prose.
        (?:(?:\s++[\w:-]++(?!\s*+=)){{0,3}}+\s++[\w:-]++{_VALUE}(?:\s*+[\w:-]++(?:{_VALUE})?+)*+)?+
        \s*+/?>
    )""",
    regex.VERBOSE | regex.ASCII,
)
_BLOCK_TAG = re.compile(r"p|div|li|tr|h\d|blockquote|section|article|title", re.IGNORECASE)
_SUBSCRIPT_TAGS = ("sub", "inf")  # CO<sub>2</sub> is one word

# An address is found by a mark in its middle, which is far quicker to search for than its start.
_REST = r"""[^\s<>"\u0e00-\u0eff\u2010-\u206f\u3000-\u9fff\uff00-\uffef]*"""
_URL_MARK = re.compile(rf"://{_REST}")
_SITE_MARK = re.compile(
    rf"\.(?:(?<=\b[wW]{{3}}\.)\w{_REST}"
    rf"|(?<=\w\.)(?:com|org|edu|gov|(?:co|ac)\.[a-z]{{2}}|net(?=/)|[a-z]{{2}}(?=/[\w-]*[\d/]))"
    rf"(?:\.[a-z]{{2}})?(?![a-z])(?:/{_REST})?)"
)
_MAIL_MARK = re.compile(r"@[a-zA-Z\d-]+(?:\.[a-zA-Z\d-]+)+")
_LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
_NAME_CHARACTERS = _LETTERS + "0123456789._%+-"
_LONGEST_NAME = 80


def blank_markup(text: str) -> str:
    """`text` with entities decoded, and with spaces in place of tags and addresses."""
    if "&" in text:
        text = _ENTITY.sub(_decoded, text)
    if "<" in text:
        text = _HTML.sub(_blank_tag, text)
    if "/" in text and "://" in text:
        text = _blank_addresses(text, _URL_MARK, _LETTERS)
    if "@" in text:
        text = _blank_addresses(text, _MAIL_MARK, _NAME_CHARACTERS)
    return _blank_addresses(text, _SITE_MARK, _NAME_CHARACTERS)


def _decoded(match: re.Match[str]) -> str:
    entity = match[0]
    character = html.unescape(re.sub(r"^&(?:amp;)+(?=.)", "&", entity) if len(entity) > 5 else entity)
    if len(character) > 2:  # not an entity after all, as in "R&D;"
        return entity if not entity.startswith("&amp;") else "&" + PAD * 4 + entity[5:]
    if character == "<":
        return character.rjust(len(entity))
    return character.ljust(len(entity), PAD if character.isalnum() or character in "&'’" + PAD else " ")


def _blank_tag(match: regex.Match[str]) -> str:
    tag, size = match["tag"] or "", len(match[0])
    if tag in _SUBSCRIPT_TAGS:
        return PAD * size
    return ("\n\n" if _BLOCK_TAG.fullmatch(tag) else "").ljust(size)


def _blank_addresses(text: str, mark: re.Pattern[str], before: str) -> str:
    """Blank each match of `mark`, with the characters of `before` that lead up to it."""
    pieces, done = [], 0
    for match in mark.finditer(text):
        start, stop = match.span()
        lead = text[max(done, start - _LONGEST_NAME) : start]
        if mark is _MAIL_MARK and not lead[-1:].isalnum():
            continue  # a handle, such as @some.one
        # In a bare "Amazon.com", the name is a word.
        if mark is not _SITE_MARK or "/" in match[0] or lead.lower().endswith("www"):
            start -= len(lead) - len(lead.rstrip(before))
            if start - done >= 7 and text.startswith("mailto:", start - 7):
                start -= 7
        pieces += text[done:start], " " * (stop - start)
        done = stop
    return "".join([*pieces, text[done:]]) if pieces else text
