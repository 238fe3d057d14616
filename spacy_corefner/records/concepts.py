"""A Doc's concepts. The Doc holds only plain data, and the objects are built when asked for."""

from collections.abc import Iterable
from dataclasses import dataclass

from spacy.tokens import Doc, Span

from ..errors import CorefnerError
from ..text.spans import covering

_KEY = "corefner_concepts"
_VERSION = 1


@dataclass
class Concept:
    """One thing that a Doc speaks of. `aliases` are its other names there."""

    name: str
    label: str
    mentions: list[Span]
    aliases: list[str]


def set_concepts(doc: Doc, concepts: Iterable[Concept]) -> None:
    """Store character offsets, which stay right when tokens are merged or split later."""
    rows = [
        [c.name, c.label, [[m.start_char, m.end_char] for m in c.mentions], list(c.aliases)]
        for c in concepts
    ]
    doc.user_data[_KEY] = {"version": _VERSION, "length": _length(doc), "concepts": rows}


def has_concepts(doc: Doc) -> bool:
    """Whether something has looked for them, even if it found none."""
    return _KEY in doc.user_data


def get_concepts(doc: Doc) -> list[Concept]:
    stored = doc.user_data.get(_KEY)
    if stored is None:
        return []
    if stored["version"] != _VERSION:
        raise CorefnerError(
            f"doc._.concepts: stored in format {stored['version']}, and this release reads "
            f"format {_VERSION}; upgrade spacy-corefner"
        )
    if stored["length"] != _length(doc):  # Span.as_doc copied them from a longer text
        return []
    return [
        Concept(name, label, [covering(doc, offsets) for offsets in mentions], list(aliases))
        for name, label, mentions, aliases in stored["concepts"]
    ]


def _length(doc: Doc) -> int:
    return doc[-1].idx + len(doc[-1]) if len(doc) else 0
