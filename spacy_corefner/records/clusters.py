"""Coreference clusters in `doc.spans`, in spacy-experimental's format.

spaCy is imported where it is used, so that merging a graph does without it.
"""

from bisect import bisect
from collections.abc import Hashable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from .links import drop_links
from .parts import read_parts, text_end, write_whole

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
    mark = f"{prefix}_set"  # release 0.1.0 has it as a plain key
    if f"{prefix}_1" in doc.spans:
        return True
    return bool(cluster_keys(doc, prefix) or doc.user_data.get(mark) or read_parts(doc, mark))


def read_clusters(doc: "Doc", prefix: str = PREFIX) -> list[list[Bounds]]:
    """Any resolver's clusters, in text order and with those that share a mention joined.

    Empty groups and repeated mentions go. Clusters of one mention stay. What retokenising or
    `Doc.from_docs` did to the groups is first mended, in `doc.spans` too.
    """
    _mend(doc, prefix)
    groups = (
        [(span.start, span.end) for span in doc.spans[key] if len(span)]
        for key in cluster_keys(doc, prefix)
    )
    return sorted(sorted(group) for group in merge_groups(groups))


def scored_clusters(doc: "Doc") -> list[tuple[list[Bounds], float | None]]:
    """Each with its resolver's confidence, if it gave one: the lowest, where groups were joined."""
    clusters = read_clusters(doc)
    numbers = {bounds: i for i, cluster in enumerate(clusters) for bounds in cluster}
    scores: list[list[float]] = [[] for _ in clusters]
    for group in (doc.spans[key] for key in cluster_keys(doc)):
        span = next(filter(len, group), None)
        if span is not None and (score := group.attrs.get("score")) is not None:
            scores[numbers[span.start, span.end]].append(score)
    return [(c, min(own, default=None)) for c, own in zip(clusters, scores, strict=True)]


def write_clusters(
    doc: "Doc",
    clusters: Sequence[Iterable[Bounds]],
    scores: Sequence[float | None] | None = None,
    prefix: str = PREFIX,
) -> None:
    """Replace the Doc's clusters. A score is kept in its group's `attrs["score"]`."""
    from spacy.tokens import Span

    from .groups import WatchfulGroup

    for key in cluster_keys(doc, prefix):
        del doc.spans[key]
    if prefix == PREFIX:
        drop_links(doc)
    for i, cluster in enumerate(clusters):
        key = f"{prefix}_{i + 1}"
        doc.spans[key] = WatchfulGroup(
            doc,
            partial(_mend, prefix=prefix),
            name=key,
            attrs={} if scores is None or scores[i] is None else {"score": scores[i]},
            spans=[Span(doc, start, end) for start, end in cluster],
        )
    _mark(doc, prefix)


def _mark(doc: "Doc", prefix: str) -> None:
    """Note each group's size and score, by which it is told from others in a joined Doc."""
    groups = {key: doc.spans[key] for key in cluster_keys(doc, prefix)}
    facts = {key: (len(group), group.attrs.get("score")) for key, group in groups.items()}
    write_whole(doc, f"{prefix}_set", facts)


def _mend(doc: "Doc", prefix: str) -> None:
    from .groups import follow_tokens

    joined = _part_groups(doc, prefix)
    moved = follow_tokens(doc, [doc.spans[key] for key in cluster_keys(doc, prefix)])
    if joined or moved:
        _mark(doc, prefix)


def _part_groups(doc: "Doc", prefix: str) -> bool:
    """Undo `Doc.from_docs`, which fuses the groups that have one key and drops their scores."""
    from .groups import select, stored_offsets

    parts = read_parts(doc, f"{prefix}_set")
    if not parts or [part[:2] for part in parts] == [(0, text_end(doc))]:
        return False
    edges = [edge for part in parts for edge in part[:2]]
    groups = []
    for key in cluster_keys(doc, prefix):
        fused = doc.spans.pop(key)
        # An odd stretch is one of the parts, and an even one is text between them.
        stretches: dict[int, list[int]] = {}
        for i, (start, _) in enumerate(stored_offsets(fused)):
            stretches.setdefault(bisect(edges, start), []).append(i)
        facts = {n: parts[n // 2].value.get(key, (0, None)) for n in stretches if n % 2}
        if any(size != len(stretches[n]) for n, (size, _) in facts.items()):
            groups.append(fused)  # it was set after the Docs were joined
            continue
        for n, members in stretches.items():
            groups.append(group := select(fused, members))
            if n in facts and facts[n][1] is not None:
                group.attrs["score"] = facts[n][1]
    for number, group in enumerate(sorted(groups, key=stored_offsets), 1):
        group.name = f"{prefix}_{number}"
        doc.spans[group.name] = group
    return True
