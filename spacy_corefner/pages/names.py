"""Names as the pages list them."""

from collections.abc import Iterable


def distinct(names: Iterable[str]) -> list[str]:
    """Of those that differ only in case, the first."""
    first: dict[str, str] = {}
    for name in names:
        first.setdefault(name.casefold(), name)
    return list(first.values())
