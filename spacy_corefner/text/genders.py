"""What a title or a given name says of a person's gender."""

from functools import cache, lru_cache
from typing import TYPE_CHECKING

import numpy

from ..bundled import ENCODER_FOLDER, FOLDER
from .vocabulary import prefers_lower_case
from .wordlists import words

if TYPE_CHECKING:
    from tokenizers import Tokenizer

# For each piece of the vocabulary, the log odds of "she" that it adds to a name: as the whole
# name, as its first piece and as its last. `scripts/name_genders.py` makes it.
TABLE = FOLDER / "general" / "name_genders.npz"
STEP = 0.05  # of the table's whole numbers
# The log odds of a given name, and of one that hardly anyone of the other gender has.
SURE, CERTAIN = 1.5, 2.5
SEX_OF_TITLE = {
    **dict.fromkeys(words("mr sir lord king prince duke uncle father brother grandpa"), "m"),
    **dict.fromkeys(words("mrs ms miss madam madame mme dame lady queen princess duchess"), "f"),
    **dict.fromkeys(words("aunt mother sister grandma"), "f"),
}


def name_pieces(name: str) -> list[tuple[int, int]]:
    """Its rows and columns of the table."""
    ids = _tokenizer().encode(f" {name}", add_special_tokens=False).ids
    return [(ids[0], 0)] if len(ids) == 1 else [(ids[0], 1), (ids[-1], 2)]


@lru_cache(maxsize=1 << 12)
def female_odds(name: str) -> float:
    """The log odds that someone of this name is "she". Near 0 for a surname or an unknown name."""
    return STEP * sum(int(_table()[place]) for place in name_pieces(name))


def sex_of_name(given: str) -> str:
    """ "f", "m", or nothing for a name that both sexes bear or that the model hardly knows."""
    odds = female_odds(given.title()) if len(given) > 1 else 0
    return "" if abs(odds) <= CERTAIN else "f" if odds > 0 else "m"


def is_given_name(word: str) -> bool:
    return word.istitle() and not is_common_word(word) and abs(female_odds(word)) > SURE


def is_common_word(word: str) -> bool:
    """The table knows only names, and would take "Chief" for a man's."""
    return prefers_lower_case(word.lower())


@cache
def _table() -> numpy.ndarray:
    with numpy.load(TABLE) as file:
        return file["odds"]


@cache
def _tokenizer() -> "Tokenizer":
    from tokenizers import Tokenizer

    return Tokenizer.from_file(str(ENCODER_FOLDER / "tokenizer.json"))
