"""Character offsets as tokens."""

from collections.abc import Sequence

from spacy.tokens import Doc, Span


def covering(doc: Doc, offsets: Sequence[int]) -> Span:
    """The whole tokens that hold these characters, which must lie within the text."""
    span = doc.char_span(offsets[0], offsets[1], alignment_mode="expand")
    assert span is not None
    return span
