"""From a token or a span to its cluster."""

import weakref
from collections import Counter

from spacy.tokens import Doc, Span, Token

from ..records.clusters import Bounds, scored_clusters
from ..records.groups import WatchfulGroup
from ..text.phrases import Phrase
from ..text.reading import Reading
from .bare import read_for_names
from .best_names import Naming
from .edits import Replacement

# The label is put to the vote of this many mentions, so that it costs the same in any cluster.
_VOTERS = 25
# A lookup spends the time of this many groups, on average, on checking that none has changed.
_CHECKED_GROUPS = 128
_TOKENS_A_GROUP = 32  # that take as long to check


class Cluster:
    """The mentions of one thing, as they stood in `doc.spans` when it was looked up."""

    def __init__(self, doc: Doc, index: "_Index", number: int) -> None:
        self._doc, self._index, self._number = doc, index, number

    @property
    def mentions(self) -> list[Span]:
        """In text order."""
        return [self._doc[start:end] for start, end in self._index.clusters[self._number]]

    @property
    def main(self) -> Span:
        """The mention that names it best; the first, where all are pronouns."""
        start, end = self._index.named(self._doc, self._number)[1]
        return self._doc[start:end]

    @property
    def name(self) -> str:
        """Its best name, as it is written in mid-sentence."""
        return self._index.named(self._doc, self._number)[0]

    @property
    def label(self) -> str | None:
        """The commonest label of the entities that its mentions name."""
        votes = Counter[str]()
        for mention in self._index.voters(self._doc, self._number):
            entity = _entity_at(self._doc[mention.head])
            if entity is not None and mention.names(
                self._index.phrase(self._doc, entity.start, entity.end)
            ):
                votes[entity.label_] += 1
        return votes.most_common(1)[0][0] if votes else None

    @property
    def score(self) -> float | None:
        """The resolver's confidence, if it gave one: the lowest, where groups were joined."""
        return self._index.scores[self._number]

    def _identity(self) -> tuple[int, Bounds, int]:
        cluster = self._index.clusters[self._number]
        return id(self._doc), cluster[0], len(cluster)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Cluster) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __repr__(self) -> str:
        return f"Cluster({self.name!r}, {len(self._index.clusters[self._number])} mentions)"


def find_cluster(place: Span | Token) -> Cluster | None:
    """A token has the cluster of the smallest mention around it, a span that of its own mention."""
    doc = place.doc
    index = index_of(doc)
    if isinstance(place, Token):
        number = index.owners[place.i]
    else:
        number = index.numbers.get((place.start, place.end))
        if number is None and len(place):
            number = index.by_head(place)
    return None if number is None else Cluster(doc, index, number)


def index_of(doc: Doc) -> "_Index":
    index = _INDEXES.get(doc)
    if index is None or not index.holds_for(doc):
        index = _INDEXES[doc] = _Index(doc)
    return index


class _Index:
    """A Doc's clusters, arranged for lookups. It holds no reference to the Doc."""

    def __init__(self, doc: Doc) -> None:
        scored = scored_clusters(doc)
        self.clusters, self.scores = [c for c, _ in scored], [score for _, score in scored]
        self.numbers = {bounds: i for i, cluster in enumerate(self.clusters) for bounds in cluster}
        self.owners: list[int | None] = [None] * len(doc)
        for start, end in sorted(self.numbers, key=lambda bounds: bounds[0] - bounds[1]):
            self.owners[start:end] = [self.numbers[start, end]] * len(self.owners[start:end])
        self._starts = doc.to_array("IDX")
        self._groups = {key: (id(group), len(group)) for key, group in doc.spans.items()}
        # Our own groups say when they are dropped. Others are held, so that no id is used again.
        self._dropped: list[object] = []
        self._held = [
            weakref.ref(group, self._dropped.append) if isinstance(group, WatchfulGroup) else group
            for group in doc.spans.values()
        ]
        self._unchecked = 0
        self._reading: Reading | None = None
        self._heads: dict[int, list[Phrase]] | None = None
        self._names: list[tuple[str, Bounds]] | None = None
        self.replacements: list[Replacement] | None = None
        self._voters: dict[int, list[Phrase]] = {}

    def holds_for(self, doc: Doc) -> bool:
        """Whether the tokens and the groups are as they were.

        Comparing all the groups at each lookup would make a pass over a long Doc quadratic.
        """
        if self._dropped or (len(doc), len(doc.spans)) != (len(self._starts), len(self._groups)):
            return False
        self._unchecked += _CHECKED_GROUPS
        groups = doc.spans.data
        if groups and self._unchecked < len(groups) + len(doc) // _TOKENS_A_GROUP:
            last = next(reversed(groups))  # setting clusters anew always changes this one
            return self._groups.get(last) == (id(groups[last]), len(groups[last]))
        self._unchecked = 0
        if groups and (doc.to_array("IDX") != self._starts).any():
            return False
        return self._groups == {key: (id(group), len(group)) for key, group in groups.items()}

    def phrase(self, doc: Doc, start: int, end: int) -> Phrase:
        self._reading = self._reading or Reading(weakref.proxy(doc))
        return Phrase(self._reading, start, end)

    def by_head(self, span: Span) -> int | None:
        if self._heads is None:
            self._heads = {}
            for start, end in self.numbers:
                mention = self.phrase(span.doc, start, end)
                self._heads.setdefault(mention.head, []).append(mention)
        own = self.phrase(span.doc, span.start, span.end)
        mentions = (m for i in range(span.start, span.end) for m in self._heads.get(i, ()))
        fits = [(m.distance(own), (m.start, m.end)) for m in mentions if m.names(own)]
        return self.numbers[min(fits)[1]] if fits else None

    def named(self, doc: Doc, number: int) -> tuple[str, Bounds]:
        if self._names is None:
            naming = Naming(read_for_names(doc, self.clusters), self.clusters)
            self._names = [naming.describe(i) for i in range(len(self.clusters))]
        return self._names[number]

    def voters(self, doc: Doc, number: int) -> list[Phrase]:
        if number not in self._voters:
            mentions = [self.phrase(doc, *bounds) for bounds in self.clusters[number]]
            self._voters[number] = sorted(mentions, key=Phrase.is_pronoun)[:_VOTERS]
        return self._voters[number]


# An index dies with its Doc, and is never saved or copied with it.
_INDEXES: weakref.WeakKeyDictionary[Doc, _Index] = weakref.WeakKeyDictionary()


def _entity_at(token: Token) -> Span | None:
    """Found from the token, since `doc.ents` costs a pass over the Doc."""
    if not token.ent_type:
        return None
    doc, start, end = token.doc, token.i, token.i + 1
    while start and doc[start].ent_iob_ == "I":
        start -= 1
    while end < len(doc) and doc[end].ent_iob_ == "I":
        end += 1
    return Span(doc, start, end, label=token.ent_type)
