"""What is in a text but not in its words: tags, entities, Markdown, citations and wraps."""

import html
import re
import unicodedata
from collections.abc import Iterator
from html.entities import html5
from typing import NamedTuple

from .vocabulary import is_ending, is_word

BREAK = "\n\n"


class Mark(NamedTuple):
    start: int
    end: int
    reads_as: str


_MARKS = re.compile(
    r"""
    # Services escape tags once or twice on their way.
    (?:<|&(?:amp;)?lt;)(?P<slash>/)?(?:(?P<prefix>[A-Za-z]\w{0,9}):)?(?P<tag>[A-Za-z][\w-]{0,30})
      (?P<attributes>(?:\s+[\w:.-]{1,40}\s*=\s*(?:"[^"<>]{0,400}"|'[^'<>]{0,400}'
        |&quot;[^&<>]{0,400}&quot;|[\w.%-]{1,40})){0,12}(?:\s*/)?)\s*(?:>|&(?:amp;)?gt;)
    | &(?:amp;){0,2}(?P<entity>\#\d{1,7}|\#[xX][\da-fA-F]{1,6}|[A-Za-z][A-Za-z\d]{1,30});
    | (?P<accented>[^\W\d_][\u0300-\u036f]{1,4})
    | (?<=[^\W_])-(?P<wrap>[ \t]*(?:\r\n?|\n)[ \t]*)(?!(?:and|or|to)\b)(?=[^\W_])
    # A dangling hyphen, as in UK- based. Not an anion's charge, nor that of low- and high-speed.
    | (?<=[A-Za-z]{2})(?<!Cl|Br|OH|CN|SH|HS)-(?=[ ]+(?!(?:and|n?or|to|versus|vs)\b)[a-z])
    # Citations that stick to a word or a stop: Warsaw.[1], insulin.3,4 and insulin.³
    | (?:(?<=[^\W\d_]{3})|(?<=[\w)\]"”][.,;:!?])|(?<=[)"”]))
      (?:\[\d{1,3}(?:[,–-][ ]?\d{1,3}){0,20}\]){1,20}(?![\w(-])
    | (?:(?<=[^\W\d_]{3}[.,;])|(?<=\)[.,;]))
      (?:\d{1,3}(?:[,–-]\d{1,3}){0,20}(?=\s+[A-Z]|\s*\Z)|[¹²³⁰⁴-⁹][¹²³⁰⁴-⁹,˒⁻–-]{0,40}(?!\S))
    | (?<![\w*])(?P<stars>\*{1,3})(?=[^\W\d_])[^*]{1,200}(?<!\s)(?P<unstars>(?P=stars))(?![\w*])
    | (?P<link>\[)[^\[\]]{1,200}(?P<unlink>\]\((?:https?://|\#|\./)[^\s()]{0,500}\))
    | (?P<heading>(?<![^\n])\#{1,6}[ ])(?=[^\n]{1,200}(?P<unheading>\n))
    | <!--[^<>]{0,500}--> | <!\[CDATA\[ | \]\]>(?=\s*</) | \u00ad(?:\r?\n)? | [\u200b\ufeff]
    # The preamble that Springer puts around each formula.
    | \\documentclass\[12pt\]\{minimal\}[^$]{0,600}?\\begin\{document\} | \\end\{document\}
    """,
    re.VERBOSE,
)
_SIGN = re.compile(
    r"[<&*#\u0300-\u036f\u00ad\u200b\ufeff]|\w-\s|\]\(|\{document\}"
    r"|\S\[\d|[^\d\s][.,;][\d¹²³⁴-⁹]"
)
_LAST_PART = re.compile(r"(?<![\w-])[A-Za-z][a-z]+\Z")
_FIRST_PART = re.compile(r"[a-z]{2,}(?![\w-])")
_CLOSED = re.compile(r"(?:<|lt;)/(?:\w+:)?([\w-]+)")
_PREFIXES = re.compile(r"jats|mml|ce|xhtml|ns\d+")
_INLINE = re.compile(r"[biu]|em|strong|su[bp]|inf|italic|bold|scp?|span|small|tt")
_BLOCK = re.compile(
    r"p|div|sec(?:tion)?|title|h[1-6r]|li|[ou]l|list(?:-item)?|abstract(?:text)?|t[rdh]|table"
    r"|body|html|blockquote|(?:simple-)?para|caption|label"
)


def find_marks(text: str) -> list[Mark]:
    """In order. `a < b`, `<->`, `AT&T`, `List<T>` and `<a> dislocations` hold none."""
    if not _SIGN.search(text):
        return []
    closed = {name.lower() for name in _CLOSED.findall(text)}
    found: list[Mark] = []
    position = 0
    while match := _MARKS.search(text, position):
        marks = list(_marks(match, closed))
        found += marks
        # What stands between a pair of marks may hold others.
        position = marks[0].end if marks else match.start() + 1
    found.sort()
    return [mark for i, mark in enumerate(found) if i == 0 or mark.start >= found[i - 1].end]


def without_marks(text: str) -> str:
    """`H<sub>2</sub>O` as `H2O`, and `R&amp;D` as `R&D`."""
    parts = []
    position = 0
    for start, end, reads_as in find_marks(text):
        parts += [text[position:start], reads_as]
        position = end
    return "".join(parts) + text[position:]


def _marks(match: re.Match[str], closed: set[str]) -> Iterator[Mark]:
    if match["tag"]:
        name = match["tag"].lower()
        if _is_tag(match, name, closed):
            space = " " if name in ("br", "break") else ""
            yield Mark(*match.span(), BREAK if _BLOCK.fullmatch(name) else space)
    elif name := match["entity"]:
        if name[0] == "#" or f"{name};" in html5:
            yield Mark(*match.span(), html.unescape(f"&{name};"))
    elif match["wrap"]:
        yield Mark(match.start() + (not _splits_word(match)), match.end(), "")
    elif match["accented"]:
        yield Mark(*match.span(), unicodedata.normalize("NFC", match[0]))
    elif pair := next((name for name in ("stars", "link", "heading") if match[name]), None):
        yield Mark(*match.span(pair), "")
        yield Mark(*match.span(f"un{pair}"), BREAK if pair == "heading" else "")
    else:
        yield Mark(*match.span(), "")


def _splits_word(wrap: re.Match[str]) -> bool:
    """Whether the hyphen is a typesetter's, as in knowl-edge, and not that of high-speed."""
    text, (start, end) = wrap.string, wrap.span()
    left = _LAST_PART.search(text, max(start - 30, 0), start)
    right = _FIRST_PART.match(text, end)
    if not (left and right):
        return False
    first, rest = left[0].lower(), right[0]
    if is_word(left[0] + rest) or is_word(first + rest):
        return True
    return not is_word(rest) and (is_ending(rest) or not is_word(first)) or len(rest) < 3


def _is_tag(match: re.Match[str], name: str, closed: set[str]) -> bool:
    if name in closed or name in ("br", "hr") or _PREFIXES.fullmatch(match["prefix"] or ""):
        return True
    if match["attributes"].endswith(("/", '"', "'")):
        return True
    # A mention, or an abstract that was cut short, may hold a tag without its end.
    following = match.string[match.end() : match.end() + 1]
    known = _INLINE.fullmatch(name) or _BLOCK.fullmatch(name)
    return bool(known) and not match["attributes"] and following not in " \n\t.,;:)="
