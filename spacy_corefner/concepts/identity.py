"""What tells one concept from another: the rule's key, a proper name's parts, and an id."""

from typing import TYPE_CHECKING, NamedTuple

from .proper import Proper

if TYPE_CHECKING:
    from ..records.concepts import Concept

# Between an identity's fields in its stored form. No name has it, as it counts as whitespace.
SPLIT = "\x1f"
# Ends the stored form of a short name. A graph adds the document's id, as each may mean another.
OF_DOCUMENT = f"{SPLIT}@"


class Identity(NamedTuple):
    """For most names it is only the key, and is stored as the key."""

    key: str
    # Where the user has parted two spellings of one key.
    spelling: str = ""
    proper: Proper = Proper()
    kb_id: str = ""

    @property
    def is_short(self) -> bool:
        return self.proper.is_short and not self.kb_id

    @property
    def stored(self) -> str:
        fields = SPLIT.join((self.key, self.spelling, *self.proper, " ".join(self.kb_id.split())))
        return fields + OF_DOCUMENT if self.is_short else fields.rstrip(SPLIT)

    @staticmethod
    def of(stored: str) -> "Identity":
        key, spelling, kind, words, tail, sex, kb_id, *_ = (stored + SPLIT * 6).split(SPLIT)
        return Identity(key, spelling, Proper(kind, words, tail, sex), kb_id)


def ruled_key(stored: str) -> str:
    """As a user's list names it, which gives neither a type nor an id."""
    return SPLIT.join(stored.split(SPLIT)[:2]).rstrip(SPLIT) if SPLIT in stored else stored


class Found(NamedTuple):
    """A concept of one Doc, with what merging needs to know of it."""

    identity: Identity
    concept: "Concept"
    # For each alias: "rule", "abbreviation", "name" or "coreference".
    reasons: dict[str, str]
