"""How a text reads without its noise, character by character, so that offsets still hold."""

from functools import lru_cache
from typing import NamedTuple

from .boilerplate import find_boilerplate
from .markup import BREAK, Mark, find_marks


class Quiet(NamedTuple):
    # What each character of the text reads as: itself, nothing, or what its mark stands for.
    characters: list[str]
    marks: list[Mark]

    def read(self, start: int, end: int) -> str:
        return "".join(self.characters[start:end])

    def origins(self) -> list[int]:
        """For each character that is read, the offset of the one that gave it."""
        return [i for i, shown in enumerate(self.characters) for _ in shown]


# Each component asks about the same text, one after the other.
@lru_cache(maxsize=8)
def hide_noise(text: str) -> Quiet | None:
    """None for a text with no marks, section labels or copyright notices."""
    marks = find_marks(text)
    quiet = Quiet(list(text) if marks else [], marks)
    for start, end, reads_as in marks:
        quiet.characters[start:end] = [reads_as] + [""] * (end - start - 1)
    plain = "".join(quiet.characters) if marks else text
    # "Abstract Background: ..." shows its second label only once the first is gone.
    for _ in range(2):
        spans = find_boilerplate(plain)
        if not spans:
            break
        quiet = Quiet(quiet.characters or list(text), marks)
        origins = quiet.origins()
        for start, end in spans:
            first, last = origins[start], origins[end - 1]
            quiet.characters[first : last + 1] = [BREAK] + [""] * (last - first)
        plain = "".join(quiet.characters)
    return quiet if quiet.characters else None
