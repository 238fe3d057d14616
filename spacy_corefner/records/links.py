"""The links behind our resolver's clusters, kept on the Doc so that a pronoun can be doubted."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from .parts import drop_parts, read_parts, write_whole
from .record import Offsets

if TYPE_CHECKING:
    from spacy.tokens import Doc

_NAME = "corefner_links"


class Link(NamedTuple):
    mention: Offsets
    antecedents: list[tuple[Offsets, float]]  # those in its cluster, each with its probability


def write_links(doc: "Doc", links: Iterable[Link]) -> None:
    rows = [
        (*mention, [(*offsets, probability) for offsets, probability in antecedents])
        for mention, antecedents in links
    ]
    write_whole(doc, _NAME, rows)


def drop_links(doc: "Doc") -> None:
    drop_parts(doc, _NAME)


def read_links(doc: "Doc") -> list[Link]:
    """There are none for the clusters of any other resolver."""
    return [
        Link((at + start, at + end), [((at + s, at + e), p) for s, e, p in antecedents])
        for at, _, rows in read_parts(doc, _NAME)
        for start, end, antecedents in rows
    ]
