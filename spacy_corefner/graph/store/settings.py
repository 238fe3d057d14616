"""What decides the concepts that stored annotations give."""

from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple


class Settings(NamedTuple):
    """As `meta` holds them."""

    scope: str = "cross-domain"
    merge: str = "learned"
    coref: str = "yes"

    @classmethod
    def of(cls, meta: dict[str, str]) -> "Settings":
        return cls(*(meta[field] for field in cls._fields))

    @property
    def derivation(self) -> str:
        """Equal wherever a document's annotations give the same concepts of that document."""
        return f"{_code()}-{self.coref}"


@cache
def _code() -> str:
    """A hash of the source, so that no change to how concepts are named can go unnoticed."""
    package = Path(__file__).parents[2]
    patterns = ["concepts/**/*.py", "text/**/*.py", "graph/update/*.py"]
    patterns += ["records/*.py", "merging/*.py"]
    files = sorted(file for pattern in patterns for file in package.glob(pattern))
    return sha256("".join(file.read_text("utf-8") for file in files).encode()).hexdigest()[:16]
