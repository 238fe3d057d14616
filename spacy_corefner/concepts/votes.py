"""Choosing among the names or labels that mentions give."""

from collections import Counter


def commonest(values: list[str]) -> str:
    """A tie goes to the first."""
    return values[0] if len(values) == 1 else Counter(values).most_common(1)[0][0]
