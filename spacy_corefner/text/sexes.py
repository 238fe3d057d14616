"""What a title or a given name shows of a person's sex, as "f" or "m"."""

from functools import cache

import numpy as np
from safetensors import safe_open

from ..bundled import ENCODER_FOLDER
from .vocabulary import row_of

SEX_OF_TITLE = {
    **dict.fromkeys(["mr", "sir", "lord", "uncle", "king", "prince", "father"], "m"),
    **dict.fromkeys(["mrs", "ms", "miss", "madam", "mme", "dame", "lady", "aunt"], "f"),
    **dict.fromkeys(["queen", "princess", "sister"], "f"),
}
# Their differences give the direction from male to female among the small encoder's embeddings.
_PAIRS = ("she he", "her his", "Mrs Mr", "woman man", "Mary John", "Anna David", "Sarah Peter")
_SURE = 0.1


@cache
def sex_of_name(given: str) -> str:
    """Empty for a name that both sexes bear, or that is too rare to be one piece."""
    if len(given) < 2 or row_of(given.title()) is None:
        return ""
    lean = float(_embedding(given.title()) @ _direction())
    return "" if abs(lean) < _SURE else "f" if lean > 0 else "m"


@cache
def _direction() -> np.ndarray:
    total = np.sum([_embedding(f) - _embedding(m) for f, m in map(str.split, _PAIRS)], axis=0)
    return total / np.linalg.norm(total)


def _embedding(word: str) -> np.ndarray:
    table, centre = _table()
    vector = table[row_of(word)] - centre
    return vector / np.linalg.norm(vector)


@cache
def _table() -> tuple[np.ndarray, np.ndarray]:
    with safe_open(ENCODER_FOLDER / "model.safetensors", "np") as file:
        table = file.get_tensor("embeddings.word_embeddings.weight")
    return table, table.mean(axis=0)
