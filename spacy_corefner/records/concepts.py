"""A Doc's concepts. The Doc holds only plain data, and the objects are built when asked for."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from spacy.tokens import Doc, Span

from ..errors import CorefnerError
from ..text.spans import covering
from .parts import Part, read_parts, text_end, write_whole

_KEY = "corefner_concepts"
_VERSION = 1


@dataclass
class Concept(dict[str, Any]):
    """One thing that a Doc speaks of. `aliases` are its other names there.

    For JSON it is also a dict of the values that it was made with, the mentions as offsets.
    """

    name: str
    label: str
    mentions: list[Span]
    aliases: list[str]

    def __post_init__(self) -> None:
        self.update(_plain(self))


def _plain(concept: Concept) -> dict[str, Any]:
    return {
        "name": concept.name,
        "label": concept.label,
        "mentions": [[mention.start_char, mention.end_char] for mention in concept.mentions],
        "aliases": list(concept.aliases),
    }


def set_concepts(doc: Doc, concepts: Iterable[Any]) -> None:
    """Store character offsets, which stay right when tokens are merged or split later.

    A concept may be a dict, as read from JSON.
    """
    plain = (_plain(concept) if hasattr(concept, "mentions") else concept for concept in concepts)
    rows = [[c["name"], c["label"], c["mentions"], c["aliases"]] for c in plain]
    doc.user_data.pop(_KEY, None)
    write_whole(doc, _KEY, {"version": _VERSION, "concepts": rows})


def has_concepts(doc: Doc) -> bool:
    """Whether something has looked for them, even if it found none."""
    return bool(_parts(doc))


def get_concepts(doc: Doc) -> list[Concept]:
    concepts = []
    for start, _, stored in _parts(doc):
        if stored["version"] != _VERSION:
            raise CorefnerError(
                f"doc._.concepts: stored in format {stored['version']}, and this release reads "
                f"format {_VERSION}; upgrade spacy-corefner"
            )
        for name, label, mentions, aliases in stored["concepts"]:
            spans = [covering(doc, (start + first, start + last)) for first, last in mentions]
            concepts.append(Concept(name, label, spans, list(aliases)))
    return concepts


def _parts(doc: Doc) -> list[Part]:
    stored = doc.user_data.get(_KEY)  # where release 0.1.0 has them
    if stored is not None and stored["length"] == text_end(doc):
        return [Part(0, stored["length"], stored)]
    return read_parts(doc, _KEY)
