"""Which people, organisations and places are one, within a document or across a corpus.

A full name joins the one fuller name that it fits. A short name ("Smith", "Delta", "ABC") is
decided for each document that uses it, by that document's other names.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..concepts.identity import Identity
from ..concepts.proper import BODY, PERSON, PLACE, Proper, abridges, acronyms
from .merger import Link

# Of a neighbour's other documents, the share that must have the full name, summed over neighbours.
_EVIDENCE = 0.3
# Many people are in London, so one place is too little.
_MOST_OF_A_PLACE = 0.2
# The chosen name needs this many times the evidence of the next.
_LEAD = 2
# Without neighbours, the share of an acronym's meanings, by documents, that the chosen one needs.
_AGREED = 0.85


class Use(NamedTuple):
    """A concept of one document, by its stored identity."""

    doc: str
    key: str
    aliases: tuple[str, ...] = ()


class _Thing(NamedTuple):
    """What the spellings of a full name share."""

    sort: str
    letters: str
    tail: str
    kb_id: str


def proper_links(uses: Iterable[Use]) -> list[Link]:
    """`uses` are those with a kind or an id, and any others that have the key of one of them."""
    corpus = _Corpus(sorted(uses))
    groups: dict[object, list[str]] = defaultdict(list)
    for key, thing in corpus.things.items():
        groups[corpus.roots[thing]].append(key)
    homes = dict(corpus.short_names())
    for key, home in homes.items():
        groups[home].append(key)
    for key, twin in corpus.twins(homes):
        groups[twin].append(key)
    return [
        Link(keys[0], key, 1.0, "kb_id" if corpus.share_id(keys[0], key) else "name")
        for keys in groups.values()
        for key in keys[1:]
    ]


class _Corpus:
    def __init__(self, uses: list[Use]) -> None:
        self.uses = uses
        self.identities = {key: Identity.of(key) for key in sorted({use.key for use in uses})}
        self.things = {
            key: _thing(each)
            for key, each in self.identities.items()
            if (each.proper.kind or each.kb_id) and not each.is_short
        }
        self.names = {thing: self.identities[key].proper for key, thing in self.things.items()}
        self.roots = self._fullest()
        self.documents: dict[_Thing, set[str]] = defaultdict(set)
        # For each document, its names; and for each name or short form, the documents that have it.
        self.neighbours: dict[str, set[Proper]] = defaultdict(set)
        self.with_name: dict[str, set[str]] = defaultdict(set)
        # What a short name may stand for, by its last word, or its letters.
        self.meanings: dict[str, set[_Thing]] = defaultdict(set)
        self.defined: set[tuple[str, _Thing]] = set()
        for use in uses:
            self._note(use)

    def _note(self, use: Use) -> None:
        name, thing = self.identities[use.key].proper, self.things.get(use.key)
        if not name.kind:
            return
        self.neighbours[use.doc].add(name)
        if thing or name.kind != PERSON:  # two bare Smiths need not be one
            for handle in {name.letters, _handle(name)}:
                self.with_name[handle].add(use.doc)
        if thing:
            self.documents[self.roots[thing]].add(use.doc)
            given = {alias.lower() for alias in use.aliases if alias.isupper()}
            self.defined.update((letters, thing) for letters in given)
            spelt = () if name.kind == PERSON else (*acronyms(name), *given)
            for handle in {name.letters, _handle(name), name.words.split()[0].lower(), *spelt}:
                self.meanings[handle].add(thing)

    def share_id(self, key: str, other: str) -> bool:
        return self.identities[key].kb_id == self.identities[other].kb_id != ""

    def _fullest(self) -> dict[_Thing, _Thing]:
        """For each full name, the one that adds a middle name, a legal form or an id, or itself."""
        alike, by_id, roots = defaultdict(list), dict[str, _Thing](), {}
        for thing, name in self.names.items():
            first, last = (name.words.split() or [""])[0], _handle(name)
            alike[(first, last, name.tail) if name.kind == PERSON else thing[:2]].append(thing)
            if thing.kb_id:
                roots[thing] = by_id.setdefault(thing.kb_id, thing)
        for things in alike.values():
            for thing in (thing for thing in things if not thing.kb_id):
                fuller = [other for other in things if self._is_fuller(other, thing)]
                tops = {
                    by_id.get(top.kb_id, top)
                    for top in fuller
                    if not any(self._is_fuller(other, top) for other in fuller)
                }
                roots[thing] = tops.pop() if len(tops) == 1 else thing
        return roots

    def _is_fuller(self, other: _Thing, thing: _Thing) -> bool:
        return other != thing and not thing.kb_id and abridges(self.names[thing], self.names[other])

    def short_names(self) -> Iterator[tuple[str, object]]:
        """Each one's full name. Those that have none go with others of their spelling."""
        by_name = defaultdict(list)
        for use in self.uses:
            if self.identities[use.key].is_short:
                by_name[self.identities[use.key].proper].append(use)
        left = defaultdict(list)
        for name, uses in by_name.items():
            choice = _Choice(self, name, len(uses))
            for use in uses:
                if full := choice.in_document(use.doc):
                    yield use.key, full
                else:
                    left[_sort(name), name.letters, name.tail].append((use.key, name.sex))
        for spelling, keys in left.items():
            both = {sex for _, sex in keys} >= {"f", "m"}  # Mr Smith and Ms Smith
            yield from ((key, (spelling, sex if both else "")) for key, sex in keys)

    def twins(self, homes: dict[str, object]) -> Iterator[tuple[str, object]]:
        """A name with neither kind nor id goes with its like, unless it may be a word: "apple"."""
        known: dict[str, set[object]] = defaultdict(set)
        for key, each in self.identities.items():
            if _sort(each.proper) == "many words" or " " in each.key or _is_bare_id(each):
                home = self.roots[self.things[key]] if key in self.things else homes.get(key)
                known[each.key].update([home] if home else [])
        for key in self.identities:
            if len(known.get(key, ())) == 1:
                yield key, next(iter(known[key]))


class _Choice:
    """The full names that one short name fits, and the company that each keeps."""

    def __init__(self, corpus: _Corpus, name: Proper, uses: int) -> None:
        self.corpus, self.name, self.uses = corpus, name, uses
        fits = [thing for thing in corpus.meanings.get(_handle(name), ()) if self._fits(thing)]
        self.local = {corpus.roots[thing] for thing in fits}
        # A given name alone means someone of the same document.
        fits = [t for t in fits if name.kind != PERSON or _handle(corpus.names[t]) == _handle(name)]
        self.roots = {corpus.roots[thing] for thing in fits}
        self.exact = {corpus.roots[thing] for thing in fits if thing.letters == name.letters}
        self.by_document = defaultdict(list)
        for root in self.local:
            for doc in corpus.documents[root]:
                self.by_document[doc].append(root)
        self._company: dict[str, Counter[_Thing]] = {}

    def _fits(self, thing: _Thing) -> bool:
        full = self.corpus.names[thing]
        if self.name.is_acronym and (self.name.letters, thing) in self.corpus.defined:
            return True
        if self._is_parent(self.corpus.roots[thing], 0):
            return False
        return abridges(self.name, full) and (self.name.is_acronym or self.name.kind == full.kind)

    def _is_parent(self, root: _Thing, doubt: int) -> bool:
        """A firm's first word that is commoner than the full name is a firm: Sony, Sony Music."""
        name = self.name
        is_opening = name.kind == BODY and not name.is_acronym and root.letters != name.letters
        return is_opening and self.uses + doubt > len(self.corpus.documents[root])

    def in_document(self, doc: str) -> _Thing | None:
        if len(self.exact) == 1:  # Apple is Apple Inc., even beside Apple Records
            return next(iter(self.exact))
        if here := self.by_document.get(doc):
            return here[0] if len(here) == 1 and not self._is_parent(here[0], 1) else None
        return self._by_neighbours(doc) or self._by_itself() if self.roots else None

    def _by_neighbours(self, doc: str) -> _Thing | None:
        evidence: dict[_Thing, float] = defaultdict(float)
        others = {name.letters: name.kind for name in sorted(self.corpus.neighbours[doc])}
        for letters, kind in others.items():
            if letters not in (self.name.letters, _handle(self.name)):
                docs = self.corpus.with_name[letters]
                elsewhere = len(docs) - (doc in docs)
                for root, shared in self._beside(letters).items():
                    evidence[root] += min(shared / elsewhere, _MOST_OF_A_PLACE + (kind != PLACE))
        first, second, *_ = *sorted(evidence.values(), reverse=True), 0.0, 0.0
        is_clear = first >= max(_EVIDENCE, _LEAD * second)
        return max(evidence, key=evidence.__getitem__) if is_clear else None

    def _beside(self, letters: str) -> Counter[_Thing]:
        """In how many documents each full name stands with that neighbour."""
        if letters not in self._company:
            docs = self.corpus.with_name[letters] & self.by_document.keys()
            roots = (root for doc in docs for root in self.by_document[doc] if root in self.roots)
            self._company[letters] = Counter(roots)
        return self._company[letters]

    def _by_itself(self) -> _Thing | None:
        """Initials and acronyms say enough, unless two letters stand for an organisation."""
        name = self.name
        if name.kind == PERSON:
            has_initial = len(name.words.split()[0]) == 1
            return next(iter(self.roots)) if has_initial and len(self.roots) == 1 else None
        if not name.is_acronym:
            return None
        sizes = {
            root: len(self.corpus.documents[root])
            for root in self.roots
            if len(name.letters) > 2 or self.corpus.names[root].kind == name.kind
        }
        best = max(sizes, key=sizes.__getitem__, default=None)
        return best if best and sizes[best] >= _AGREED * sum(sizes.values()) else None


def _thing(identity: Identity) -> _Thing:
    name = identity.proper
    return _Thing(_sort(name), name.letters or identity.key, name.tail, identity.kb_id)


def _sort(name: Proper) -> str:
    """Taggers confuse organisations and places, which seldom share a long name or an acronym."""
    is_long = " " in name.words or name.is_acronym
    return "many words" if name.kind in (BODY, PLACE) and is_long else name.kind


def _is_bare_id(identity: Identity) -> bool:
    return bool(identity.kb_id) and not identity.proper.kind


def _handle(name: Proper) -> str:
    """The one word that it is called by: a surname, or a firm's first word."""
    found = name.words.lower().split()
    return found[-1] if name.kind == PERSON else found[0] if name.kind == BODY else name.letters
