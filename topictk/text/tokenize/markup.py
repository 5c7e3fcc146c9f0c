"""Blank out HTML, URLs and e-mail addresses. Every character keeps its position, for highlighting.

No pattern looks past the next place where it could start again, so the time is linear in the text.
"""

import html
import re

import regex

from topictk.text.tokenize import cues

PAD = "\xad"
"""A soft hyphen: it fills the room that an entity leaves inside a word, and words ignore it."""

_NUMBER = r"#(?:\d{1,7}|[xX][\da-fA-F]{1,6});"
_ENTITY = re.compile(
    rf"&(?:amp;){{0,3}}(?:{_NUMBER}(?:&{_NUMBER}){{0,99}}|[a-zA-Z]\w{{1,31}};|(?:nbsp|amp|quot)\b)", re.ASCII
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
_MAYBE_TAG = re.compile(r"<[!?]|</?[a-zA-Z][\w:-]*[\s/>]", re.ASCII)  # far quicker to search for
_BLOCK_TAG = re.compile(r"p|div|li|tr|h\d|blockquote|section|article|title", re.IGNORECASE)
_SUBSCRIPT_TAGS = ("sub", "inf")  # CO<sub>2</sub> is one word

# An address is found by a mark in its middle, which is far quicker to search for than its start.
_REST = r"""[^\s<>"\u0e00-\u0eff\u2010-\u206f\u3000-\u9fff\uff00-\uffef]*"""
_SCHEME = re.compile(rf":(?://|(?<=mailto:)){_REST}")
_PATH = re.compile(
    r"/(?:(?<=\w\.(?:com|org|edu|gov|net|int)/)"
    rf"|(?<=\w\.(?:ai|at|au|be|br|ca|ch|cn|co|de|es|eu|fr|gl|in|io|it|jp|ly|me|nl|ru|tv|uk|us)/)){_REST}"
)
_HOST = r"[a-zA-Z\d-]+(?:\.[a-zA-Z\d-]+)+"
_MAIL = re.compile(rf"@(?<=\w@){_HOST}")
# In a bare "Amazon.com", the name is a word and only the ending goes.
_SITE = re.compile(
    r"\.(?<=\w\.)(?:com|org|edu|gov|(?:co|ac)(?=\.[a-z]{2}\b))(?:\.[a-z]{2})?\b", re.IGNORECASE
)
_WEB_SITE = re.compile(rf"\.(?<=\bwww\.){_HOST}", re.IGNORECASE)
_LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
_NAME_CHARACTERS = _LETTERS + "0123456789._+-"
_LONGEST_NAME = 80


def has_entity(text: str) -> bool:
    return bool(_ENTITY.search(text))


def blank_markup(text: str, needs: int = cues.ANY) -> str:
    """`text` with entities decoded, and with spaces in place of tags and URLs."""
    if needs & cues.ENTITY:
        text = _ENTITY.sub(_decoded, text)
    if needs & cues.TAG:
        text = _without_tags(text)
    if needs & cues.SCHEME:
        text = _blank(text, _SCHEME, _LETTERS)
    return _blank(text, _PATH, _NAME_CHARACTERS) if needs & cues.PATH else text


def blank_addresses(text: str) -> str:
    """`text` with spaces in place of e-mail addresses and the names of sites."""
    if "@" in text:
        text = _blank(text, _MAIL, _NAME_CHARACTERS)
    return _blank(_blank(text, _WEB_SITE, _LETTERS), _SITE, "")


def _decoded(match: re.Match[str]) -> str:
    size, name = len(match[0]), re.sub(r"^&(?:amp;)*(?=.)", "", match[0])
    decoded = html.unescape("&" + name)
    if decoded.endswith(";") and len(decoded) > 2 and name[0] != "#":  # no entity after all, as in "AT&TV;"
        return "&".ljust(size - len(name), PAD) + name
    if decoded.endswith("<"):
        return decoded.rjust(size)
    return decoded.ljust(size, PAD if decoded[-1:].isalnum() or decoded[-1:] in "&'’" + PAD else " ")


def _without_tags(text: str) -> str:
    pieces: list[str] = []
    done = 0
    for maybe in _MAYBE_TAG.finditer(text):
        if maybe.start() >= done and (tag := _HTML.match(text, maybe.start())):
            pieces += text[done : tag.start()], _blank_tag(tag)
            done = tag.end()
    return "".join([*pieces, text[done:]]) if pieces else text


def _blank_tag(match: regex.Match[str]) -> str:
    tag, size = match["tag"] or "", len(match[0])
    if tag in _SUBSCRIPT_TAGS:
        return PAD * size
    return ("\n\n" if _BLOCK_TAG.fullmatch(tag) else "").ljust(size)


def _blank(text: str, mark: re.Pattern[str], before: str) -> str:
    """Blank each match of `mark`, with the characters of `before` that lead up to it."""
    pieces: list[str] = []
    done = 0
    while match := mark.search(text, done):
        start, stop = match.span()
        lead = text[max(done, start - _LONGEST_NAME) : start]
        start -= len(lead) - len(lead.rstrip(before))
        pieces += text[done:start], " " * (stop - start)
        done = stop
    return "".join([*pieces, text[done:]]) if pieces else text
