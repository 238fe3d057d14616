"""What decides the concepts that stored annotations give."""

from typing import NamedTuple

# Raise it with any change to the concepts that the same annotations give. Every graph then derives
# them again with its next build. tests/graph/test_golden.py notices a change that forgot to.
DERIVATION = 6
# The same for the phrases that a document gives, and the terms that are counted from them.
# tests/terms/test_golden_terms.py guards it.
TERMS = 8

SCOPES = ("cross-domain", "in-domain")
MERGES = ("learned", "rule")


class Settings(NamedTuple):
    """As `meta` holds them."""

    scope: str = SCOPES[0]
    merge: str = MERGES[0]
    coref: str = "yes"
    # With commas between them.
    ignore_labels: str = ""

    @classmethod
    def of(cls, meta: dict[str, str]) -> "Settings":
        return cls(**{field: meta[field] for field in cls._fields if field in meta})

    @property
    def derivation(self) -> str:
        """Equal wherever a document's annotations give the same concepts of that document."""
        return f"{DERIVATION}-{self.coref}-{self.ignore_labels}"
