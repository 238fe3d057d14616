"""Re-DocRED: Wikipedia's introductions as tokens, with typed names that are grouped by thing."""

from itertools import accumulate
from typing import Any

from ..records.record import Entity, Record
from .spacing import natural_text
from .spans import by_position, in_order, longest, to_offsets


def read_document(document: dict[str, Any], place: str) -> Record:
    """The clusters join names alone: no pronoun or description is annotated."""
    # A few tokens are whitespace, which no span may start or end with.
    sentences = [[token.strip() for token in tokens] for tokens in document["sents"]]
    text, words = natural_text(sentences, join_hyphens=True)
    firsts = list(accumulate(map(len, sentences), initial=0))

    def entity(name: dict[str, Any]) -> Entity:
        first, end = (firsts[name["sent_id"]] + i for i in name["pos"])
        filled = [i for i in range(first, end) if words[i][0] < words[i][1]] or [first]
        return Entity(*to_offsets((filled[0], filled[-1] + 1), words), name["type"])

    things = [[e for e in map(entity, names) if e.start < e.end] for names in document["vertexSet"]]
    names = by_position(name for thing in things for name in thing)
    return Record(
        text,
        id=document["title"],
        title=document["title"],
        ents=longest(names),
        clusters=in_order([(name.start, name.end) for name in thing] for thing in things),
        mentions=names,
        place=place,
    )
