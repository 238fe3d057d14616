"""Coreference clusters in `doc.spans`, in spacy-experimental's format."""

from collections.abc import Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from spacy.tokens import Doc

PREFIX = "coref_clusters"

# Tokens of a Doc, the end exclusive.
Bounds = tuple[int, int]
Item = TypeVar("Item", bound=Hashable)


def merge_groups(groups: Iterable[Iterable[Item]]) -> list[list[Item]]:
    """Join the groups that share an item. Groups and items keep their first order."""
    parent: dict[Item, Item] = {}

    def root(item: Item) -> Item:
        while (above := parent.setdefault(item, item)) != item:
            parent[item] = parent[above]
            item = parent[item]
        return item

    for group in groups:
        roots = [root(item) for item in group]
        for other in roots[1:]:
            parent[root(other)] = root(roots[0])
    merged: dict[Item, list[Item]] = {}
    for item in list(parent):
        merged.setdefault(root(item), []).append(item)
    return list(merged.values())


def cluster_keys(doc: "Doc", prefix: str = PREFIX) -> list[str]:
    """The keys of `doc.spans` that hold clusters."""
    stem = f"{prefix}_"
    return [key for key in doc.spans if key.startswith(stem) and key[len(stem) :].isdigit()]


def has_clusters(doc: "Doc", prefix: str = PREFIX) -> bool:
    """Whether something has supplied this Doc's clusters, even if it found none."""
    return bool(doc.user_data.get(f"{prefix}_set") or cluster_keys(doc, prefix))


def read_clusters(doc: "Doc", prefix: str = PREFIX) -> list[list[Bounds]]:
    """Any resolver's clusters, in text order and with those that share a mention joined.

    Empty groups and repeated mentions go. Clusters of one mention stay.
    """
    groups = (
        [(span.start, span.end) for span in doc.spans[key] if len(span)]
        for key in cluster_keys(doc, prefix)
    )
    return sorted(sorted(group) for group in merge_groups(groups))


def write_clusters(
    doc: "Doc",
    clusters: Sequence[Iterable[Bounds]],
    scores: Sequence[float] | None = None,
    prefix: str = PREFIX,
) -> None:
    """Replace the Doc's clusters. A score is kept in its group's `attrs["score"]`."""
    from spacy.tokens import Span, SpanGroup  # here, so that merging a graph does without spaCy

    for key in cluster_keys(doc, prefix):
        del doc.spans[key]
    for i, cluster in enumerate(clusters):
        key = f"{prefix}_{i + 1}"
        doc.spans[key] = SpanGroup(
            doc,
            name=key,
            attrs={} if scores is None else {"score": scores[i]},
            spans=[Span(doc, start, end) for start, end in cluster],
        )
    doc.user_data[f"{prefix}_set"] = True
