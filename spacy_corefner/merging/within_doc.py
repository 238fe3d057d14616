"""The learned merge, on the concepts of one Doc."""

from ..concepts.keys import is_generic, name_key
from ..concepts.votes import commonest
from ..records.clusters import merge_groups
from ..records.concepts import Concept
from .links import collect_names, merge_names
from .merger import Merger


def join_concepts(concepts: list[Concept], merger: Merger) -> list[Concept]:
    """One Doc's concepts, with those joined whose names the model takes for the same."""
    links = merge_names(collect_names([concepts]), merger)
    if not links:
        return concepts
    by_key = {name_key(concept.name): concept for concept in concepts}
    joined = []
    for keys in merge_groups([*([key] for key in by_key), *(link[:2] for link in links)]):
        parts = [by_key[key] for key in keys]
        name = max(parts, key=lambda part: (len(part.mentions), -len(part.name))).name
        spellings = dict.fromkeys(s for part in parts for s in [part.name, *part.aliases])
        mentions = (mention for part in parts for mention in part.mentions)
        joined.append(
            Concept(
                name=name,
                label=commonest([part.label for part in parts for _ in part.mentions]),
                mentions=sorted(mentions, key=lambda mention: (mention.start, mention.end)),
                aliases=[s for s in spellings if s != name and not is_generic(s)],
            )
        )
    return joined
