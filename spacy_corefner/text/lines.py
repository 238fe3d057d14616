"""Which line breaks are the writer's own, and which only wrap a paragraph."""

import re
from collections.abc import Iterator
from itertools import pairwise

from .genders import is_given_name
from .lexicon import FUNCTION_WORDS

_PARAGRAPH = re.compile(r"(?:[^\S\n]*\S.*\n?)+")
_LINE = re.compile(r"([^\S\n]*)(\S+).*")
_STOP = re.compile(r"\w\w[)\]]?[.!?](?![\w.])")
# Without other signs, nobody wraps narrower than this.
_NARROWEST = 40
# With type of varying width, a full line may have only this share of the longest one's letters.
_FULL = 0.8


def own_lines(text: str) -> Iterator[tuple[int, bool]]:
    """The first character of each line that no wrap explains, and whether it surely starts anew,
    as in a list or in notes. In prose, the words have a say too."""
    for paragraph in _PARAGRAPH.finditer(text) if "\n" in text else ():
        lines = list(_LINE.finditer(text, *paragraph.span()))
        width = max(len(line[0].rstrip()) for line in lines)
        breaks = [
            (line, after, len(f"{line[0].rstrip()} {after[2]}") > _FULL * width)
            for line, after in pairwise(lines)
        ]
        wrapped = any(full and _runs_on(line, after) for line, after, full in breaks)
        for line, after, full in breaks:
            prose, wide = bool(_STOP.search(text, line.start(), after.end())), width >= _NARROWEST
            if _runs_on(line, after) or (full and (wrapped or wide)):
                continue
            # In narrow prose only a given name tells: Mark after Laura, but not Marsh after Edda.
            if wide or not prose or (not full and is_given_name(after[2])):
                yield after.start(2), not prose


def _runs_on(line: re.Match[str], after: re.Match[str]) -> bool:
    last = line[0].rsplit(maxsplit=1)[-1]
    rest = after[2].islower() or _STOP.search(after[2])  # of a sentence from the line before
    return bool(rest) or last in FUNCTION_WORDS or last[-1] in ",-"
