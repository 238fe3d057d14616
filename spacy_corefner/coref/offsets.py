"""Clusters from character offsets, as other resolvers give them."""

import math
from bisect import bisect
from collections.abc import Iterable
from numbers import Integral
from typing import Any

from spacy.tokens import Doc

from ..errors import CorefnerError
from ..records.clusters import Bounds, write_clusters


def set_clusters(
    doc: Doc,
    clusters: Iterable[Iterable[Iterable[int]]],
    scores: Iterable[float] | None = None,
) -> Doc:
    """Replace the Doc's clusters with lists of (start, end) characters, the end exclusive.

    Whitespace around a mention is trimmed, and offsets inside a token widen to the whole token.
    `scores` has one confidence a cluster. After an error the Doc is as it was.
    """
    text = doc.text
    starts = [token.idx for token in doc]
    found = []
    for i, cluster in enumerate(_items(clusters, "clusters", "a list of clusters")):
        mentions = _items(cluster, f"clusters[{i}]", "a list of (start, end) pairs")
        bounds = {_bounds(text, starts, m, f"clusters[{i}][{j}]") for j, m in enumerate(mentions)}
        found.append(sorted(bounds))
    values = None if scores is None else _scores(scores, len(found))
    kept = [i for i, cluster in enumerate(found) if cluster]
    write_clusters(doc, [found[i] for i in kept], values and [values[i] for i in kept])
    return doc


def _items(value: Any, place: str, expected: str) -> list[Any]:
    if isinstance(value, str | bytes | dict) or not isinstance(value, Iterable):
        raise CorefnerError(f"{place}: expected {expected}, got {value!r:.40}")
    return list(value)


def _bounds(text: str, starts: list[int], mention: Any, place: str) -> Bounds:
    expected = "(start, end), two whole numbers of characters"
    pair = _items(mention, place, expected)
    if len(pair) != 2 or not all(isinstance(n, Integral) and not isinstance(n, bool) for n in pair):
        raise CorefnerError(f"{place}: expected {expected}, got {mention!r:.40}")
    start, end = map(int, pair)
    if start >= end:
        raise CorefnerError(f"{place}: ({start}, {end}) holds no text; the end is exclusive")
    if start < 0 or end > len(text):
        raise CorefnerError(f"{place}: ({start}, {end}) lies outside the {len(text)} characters")
    raw = text[start:end]
    if raw.isspace():
        raise CorefnerError(f"{place}: ({start}, {end}) holds only whitespace")
    first, last = end - len(raw.lstrip()), start + len(raw.rstrip()) - 1
    return bisect(starts, first) - 1, bisect(starts, last)


def _scores(scores: Iterable[float], count: int) -> list[float]:
    values = _items(scores, "scores", "a list of numbers")
    if len(values) != count:
        raise CorefnerError(f"scores: {len(values)} given for {count} clusters")
    for i, value in enumerate(values):
        if not hasattr(value, "__float__") or not math.isfinite(value):
            raise CorefnerError(f"scores[{i}]: expected a number, got {value!r:.40}")
    return [float(value) for value in values]
