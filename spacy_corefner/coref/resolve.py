"""A text with names in the place of its pronouns."""

import math
import warnings
from bisect import bisect_left
from numbers import Real
from typing import NamedTuple
from weakref import WeakSet

from spacy.lookups import Lookups
from spacy.tokens import Doc, Span

from ..errors import CorefnerError
from ..records.clusters import has_clusters
from .doubt import calibration
from .edits import Replacement, find_replacements
from .lookup import index_of

# One for each pipeline that has had the warning: a Vocab itself takes no weak reference.
_WARNED: WeakSet[Lookups] = WeakSet()


class Edit(NamedTuple):
    """`text` takes the place of `pronoun`, which includes any contracted verb."""

    pronoun: Span
    antecedent: Span  # the words that the name comes from
    text: str
    score: float


def resolve_text(
    doc: Doc | Span,
    *,
    threshold: float | None = None,
    brackets: bool = False,
    descriptions: bool = False,
) -> str:
    """The text with each third-person pronoun replaced by a name of its cluster.

    A Span gets names from its whole Doc. A replacement whose score is under `threshold` is not
    made; by default, those that `coref_resolver` doubts are not. With `brackets` the name follows
    the pronoun, and with `descriptions` phrases such as "the company" are resolved too. Every
    other character is unchanged.
    """
    edits = _edits(doc, threshold, brackets, descriptions)
    text, offset = doc.text, doc.start_char if isinstance(doc, Span) else 0
    parts, position = [], 0
    for edit in edits:
        parts += [text[position : edit.pronoun.start_char - offset], edit.text]
        position = edit.pronoun.end_char - offset
    return "".join(parts) + text[position:]


def resolve_edits(
    doc: Doc | Span,
    *,
    threshold: float | None = None,
    brackets: bool = False,
    descriptions: bool = False,
) -> list[Edit]:
    """The replacements that `resolve_text` makes with these arguments, in text order."""
    return _edits(doc, threshold, brackets, descriptions)


def _edits(
    part: Doc | Span, threshold: float | None, brackets: bool, descriptions: bool
) -> list[Edit]:
    if not isinstance(part, Doc | Span):
        raise TypeError(f"expected a Doc or a Span, such as nlp(text), not a {type(part).__name__}")
    if threshold is not None and not (isinstance(threshold, Real) and 0 <= threshold <= 1):
        raise CorefnerError(f"threshold must be a number from 0 to 1, not {threshold!r}")
    doc = part.doc if isinstance(part, Span) else part
    edits: list[Edit] = []
    for found in _within(part) if isinstance(part, Span) else find_replacements(doc):
        default = -math.inf if found.tie is None else calibration().threshold
        sure = found.score >= (default if threshold is None else threshold)
        overlaps = edits and found.place[0] < edits[-1].pronoun.end
        if sure and (found.is_pronoun or descriptions) and not overlaps:
            place = doc[slice(*found.place)]
            text = f"{place.text} [{found.gloss}]" if brackets else found.text
            edits.append(Edit(place, doc[slice(*found.antecedent)], text, found.score))
    if doc.vocab.lookups not in _WARNED and len(doc) and not has_clusters(doc):
        _WARNED.add(doc.vocab.lookups)
        warnings.warn(
            "No resolver has run on this Doc, so its pronouns stay. Add one with "
            'nlp.add_pipe("coref_resolver"), or give the clusters of another to set_clusters.',
            stacklevel=3,
        )
    return edits


def _within(span: Span) -> list[Replacement]:
    """The Doc is read once for all of its chunks."""
    index = index_of(span.doc)
    if index.replacements is None:
        index.replacements = find_replacements(span.doc)
    found = index.replacements
    first, last = (bisect_left(found, i, key=lambda f: f.place[0]) for i in (span.start, span.end))
    return [each for each in found[first:last] if each.place[1] <= span.end]
