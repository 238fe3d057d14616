"""The document record: a text with its annotations, as character offsets."""

from dataclasses import dataclass, field
from typing import Any, Literal

# Characters of the text, the end exclusive.
Offsets = tuple[int, int]
# True in a record's `extra` when its clusters say only which of its mentions a pronoun means.
PARTIAL = "partial_clusters"


@dataclass(frozen=True)
class Entity:
    start: int
    end: int
    label: str
    score: float | None = None
    # Its id in a knowledge base, or an entity ruler's.
    kb_id: str | None = None


@dataclass
class RecordConcept:
    name: str
    label: str
    mentions: list[Offsets]


@dataclass
class Record:
    """One document. An annotation that is None is unknown; an empty list says there is none."""

    text: str
    id: str | None = None
    title: str | None = None
    domain: str | None = None
    ents: list[Entity] | None = None
    clusters: list[list[Offsets]] | None = None
    concepts: list[RecordConcept] | None = None
    # Every mention that a corpus marks. Unlike `ents` they may nest, and a label may be empty.
    mentions: list[Entity] | None = None
    # Bare and in lower case: "10.1000/abc".
    doi: str | None = None
    year: int | None = None
    # The journal, conference or book.
    source: str | None = None
    # Any other fields of the input, which are returned as they came. A DOI, year or source that
    # the input wrote in another way is here too.
    extra: dict[str, Any] = field(default_factory=dict)
    # Its sentences, tags and heads, as text/grammar.py writes them.
    grammar: str | None = field(default=None, compare=False)
    # Where it was read, for messages: "abstracts.jsonl:12".
    place: str = field(default="", compare=False)
    # The full path of that file, if it is one.
    file: str = field(default="", compare=False)
    # Whose the id is: the user's, the paper's (its DOI, a service's number, a hash), or its file's.
    id_kind: Literal["own", "paper", "file"] = field(default="own", compare=False)
    # Its title or DOI, if the first release did not find them: its id is still made without them.
    late: set[str] = field(default_factory=set, compare=False)
    # Whether it was given as a Doc, whose annotations no model replaces.
    from_doc: bool = field(default=False, compare=False)


class NoAbstract(Record):
    """A paper that was exported without its abstract. Its text is empty."""
