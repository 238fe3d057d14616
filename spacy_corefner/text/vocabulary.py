"""What the small encoder's vocabulary shows about English words. Its pieces go by frequency."""

import json
from functools import cache

from ..bundled import ENCODER_FOLDER

_SPACE = "Ġ"


@cache
def _ranks() -> dict[str, int]:
    return json.loads((ENCODER_FOLDER / "tokenizer.json").read_bytes())["model"]["vocab"]


def is_word(word: str) -> bool:
    """Whether it is common enough to be one piece."""
    return _SPACE + word in _ranks()


def row_of(word: str) -> int | None:
    """Its row among the encoder's embeddings, if it is one piece."""
    return _ranks().get(_SPACE + word)


def is_ending(letters: str) -> bool:
    return letters in _ranks()


def is_often_verb(word: str) -> bool:
    """Whether it has a form in -ing that is nearly as common: "laugh", but not "point" or "bed"."""
    ranks = _ranks()
    form = word if word.endswith("ing") and len(word) > 5 else f"{word.removesuffix('e')}ing"
    return ranks.get(_SPACE + form, 3 * len(ranks)) < 3 * ranks.get(_SPACE + word, 0)


def prefers_lower_case(word: str, slack: int = 1) -> bool:
    """True for "carbon", false for "oslo" and "apple", and for a rare word. With `slack`, its
    capitalised form may be that many times commoner."""
    ranks = _ranks()
    lower, capital = (ranks.get(_SPACE + form, len(ranks)) for form in (word, word.title()))
    return lower < min(slack * capital, len(ranks))
