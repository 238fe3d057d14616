"""Merging the concepts of one Doc."""

import re

from ..concepts.identity import Found
from ..concepts.keys import is_generic
from ..concepts.votes import commonest
from ..records.clusters import merge_groups
from ..records.concepts import Concept
from .links import choose_links, collect_names, model_links
from .merger import Merger
from .proper_names import Use, proper_links
from .variants import SOME_OF_A_KIND


def join_concepts(found: list[Found], merger: Merger | None) -> list[Concept]:
    """One Doc's concepts, joined by the rules for proper names and ids, and by any model."""
    by_key = {each.identity.stored: each for each in found}
    sure = proper_links(Use("", key, tuple(each.reasons)) for key, each in by_key.items())
    links = choose_links(model_links(collect_names([found]), merger) if merger else [], sure=sure)
    groups = merge_groups([*([key] for key in by_key), *(link[:2] for link in links)])
    return [_joined([by_key[key] for key in keys]) for keys in groups]


def _joined(found: list[Found]) -> Concept:
    parts = [each.concept for each in found]
    if len(parts) == 1:
        return parts[0]
    full = [each.concept for each in found if not each.identity.proper.is_short] or parts
    full = [part for part in full if not re.match(SOME_OF_A_KIND, part.name)] or full
    name = max(full, key=lambda part: (len(part.mentions), -len(part.name))).name
    spellings = dict.fromkeys(s for part in parts for s in [part.name, *part.aliases])
    kept = {alias for part in parts for alias in part.aliases}
    mentions = (mention for part in parts for mention in part.mentions)
    return Concept(
        name=name,
        label=commonest([part.label for part in parts for _ in part.mentions]),
        mentions=sorted(mentions, key=lambda mention: (mention.start, mention.end)),
        aliases=[s for s in spellings if s != name and (s in kept or not is_generic(s))],
    )
