"""Natural text from a corpus that has only tokens."""

import re
from collections.abc import Iterator, Sequence

from ..records.record import Offsets

_BRACKETS = {"LRB": "(", "RRB": ")", "LSB": "[", "RSB": "]", "LCB": "{", "RCB": "}"}
_BRACKETS |= {"LAB": "<", "RAB": ">"}
_ESCAPE = re.compile(rf"-({'|'.join(_BRACKETS)})-")
_TREEBANK = {"``": '"', "''": '"', "`": "'", "/.": ".", "/?": "?", "/-": "-"}
_OPENER = re.compile(r"[(\[{“‘$£€]+")
_CLOSER = re.compile(r"[.,;:!?%…)\]}”’]+|['’](?:s|m|d|ll|re|ve)|n['’]t", re.IGNORECASE)
_ONE_WORD = {("gon", "na"), ("wan", "na"), ("got", "ta")}
# The two ends of these pairs look alike. Underscores mark italics in plain-text books.
_TWO_WAY = {'"': '"', "''": '"', "'": "'", "_": "_"}
_OPENING_QUOTES = {"``": '"', "`": "'"}
_TAKES_APOSTROPHE = re.compile(r".*s|.{2,}in|[ot]")  # the boys', goin', o'


def natural_text(
    sentences: Sequence[Sequence[str]], join_hyphens: bool = False
) -> tuple[str, list[Offsets]]:
    """The text as it would be typed, and where each token is in it."""
    parts: list[str] = []
    offsets: list[Offsets] = []
    length = 0
    joins_next = True
    for word, joins_left, joins_right in _joins(sentences, join_hyphens):
        if word and not (joins_next or joins_left):
            parts.append(" ")
            length += 1
        parts.append(word)
        offsets.append((length, length + len(word)))
        length += len(word)
        joins_next = joins_right if word else joins_next
    return "".join(parts), offsets


def _unescape(token: str) -> str:
    token = _TREEBANK.get(token, token).replace("\\/", "/").replace("\\*", "*")
    return _ESCAPE.sub(lambda match: _BRACKETS[match[1]], token)


def _joins(
    sentences: Sequence[Sequence[str]], join_hyphens: bool
) -> Iterator[tuple[str, bool, bool]]:
    """Each word, and whether it touches the word before it and the word after it."""
    quoted: set[str] = set()
    for tokens in sentences:
        words = ["", *map(_unescape, tokens), ""]
        last_single = max((i for i, token in enumerate(tokens) if token == "'"), default=0)
        for i, token in enumerate(tokens):
            before, word, after = words[i : i + 3]
            if token in _OPENING_QUOTES:
                quoted.add(_OPENING_QUOTES[token])
                yield word, False, True
            elif mark := _TWO_WAY.get(token):
                if mark == "'" and before[-1:].isalnum() and mark not in quoted:
                    opens = i < last_single and not _TAKES_APOSTROPHE.fullmatch(before.lower())
                else:
                    opens = _opens(before, after, mark in quoted)
                quoted = quoted | {mark} if opens else quoted - {mark}
                yield word, not opens, opens
            elif word == "-":
                inside = join_hyphens and before[-1:].isalnum() and after[:1].isalnum()
                yield word, inside, inside
            else:
                closes = _CLOSER.fullmatch(word) or (before.lower(), word) in _ONE_WORD
                yield word, bool(closes), bool(_OPENER.fullmatch(word))


def _opens(before: str, after: str, quoted: bool) -> bool:
    """Whether a two-way mark opens. Its neighbours count first, as a quote may go unclosed."""
    if not after:
        return False
    if not before or _OPENER.fullmatch(before):
        return True
    if _CLOSER.fullmatch(after) and after != "...":
        return False
    return not quoted
