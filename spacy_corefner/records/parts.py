"""Data on a whole Doc that `Doc.from_docs` keeps.

spaCy drops a Doc's own user data there, and moves a span's along with its text. So the data is
stored for the span of the whole text, and a joined Doc has an entry for each of its parts.
"""

from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from spacy.tokens import Doc


class Part(NamedTuple):
    start: int  # in characters
    end: int
    value: Any


def text_end(doc: "Doc") -> int:
    return doc[-1].idx + len(doc[-1]) if len(doc) else 0


def read_parts(doc: "Doc", name: str) -> list[Part]:
    """In text order, and without those that `Span.as_doc` copied from a longer text."""
    parts = (Part(key[2], key[3], doc.user_data[key]) for key in sorted(_keys(doc, name)))
    return [part for part in parts if part.start >= 0 and part.end <= text_end(doc)]


def write_whole(doc: "Doc", name: str, value: Any) -> None:
    drop_parts(doc, name)
    doc.user_data["._.", name, 0, text_end(doc)] = value  # type: ignore[index]


def drop_parts(doc: "Doc", name: str) -> None:
    for key in _keys(doc, name):
        del doc.user_data[key]


def _keys(doc: "Doc", name: str) -> list[Any]:
    return [key for key in doc.user_data if isinstance(key, tuple) and key[:2] == ("._.", name)]
