"""What the corpus readers share: brackets to spans, words to characters, and a fixed order."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from ..errors import CorefnerError
from ..records.record import Entity, Offsets

# Words of a corpus, the end exclusive.
Bounds = tuple[int, int]


class Brackets:
    """Pairs opening with closing brackets by name, the innermost first."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._open: dict[str, list[tuple[int, int, str]]] = {}

    def open(self, name: str, word: int, line: int, label: str = "") -> None:
        self._open.setdefault(name, []).append((line, word, label))

    def close(self, name: str, line: int) -> tuple[int, str]:
        """The first word and the label of the span that ends here."""
        if not self._open.get(name):
            raise CorefnerError(f"{self._path}:{line}: {name}) closes a span that is not open")
        return self._open[name].pop()[1:]

    def check_closed(self) -> None:
        left = [(stack[0][0], name) for name, stack in self._open.items() if stack]
        if left:
            line, name = min(left)
            raise CorefnerError(f"{self._path}:{line}: ({name} opens a span that is never closed")


def to_offsets(bounds: Bounds, words: Sequence[Offsets]) -> Offsets:
    return words[bounds[0]][0], words[bounds[1] - 1][1]


def to_clusters(
    groups: Iterable[Iterable[Bounds]], words: Sequence[Offsets]
) -> list[list[Offsets]]:
    """Clusters of words as clusters of characters. A span with no characters is no mention."""
    spans = ([to_offsets(bounds, words) for bounds in group] for group in groups)
    return in_order([(start, end) for start, end in group if start < end] for group in spans)


def in_order(groups: Iterable[Iterable[Offsets]]) -> list[list[Offsets]]:
    """Clusters as a Doc gives them back: in text order, and joined where they share a mention."""
    from ..records.clusters import (
        merge_groups,  # it imports spaCy, which `corefner --help` should not
    )

    return sorted(sorted(group) for group in merge_groups(groups))


def by_position(entities: Iterable[Entity]) -> list[Entity]:
    return sorted(set(entities), key=lambda entity: (entity.start, entity.end, entity.label))


def longest(entities: Iterable[Entity]) -> list[Entity]:
    """Entities that a Doc can hold: of two that overlap, the longer, and else the earlier."""
    ordered = by_position(entities)
    taken = bytearray(max((entity.end for entity in ordered), default=0))
    kept = []
    for entity in sorted(ordered, key=lambda entity: entity.start - entity.end):
        # Whatever is taken is at least as long, so an overlap covers one of this one's ends.
        if not (taken[entity.start] or taken[entity.end - 1]):
            taken[entity.start : entity.end] = b"\1" * (entity.end - entity.start)
            kept.append(entity)
    return by_position(kept)
