"""From ranked antecedents to clusters."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

from ..records.clusters import Bounds, merge_groups
from ..text.code import Code
from ..text.lexicon import AUXILIARIES, PRONOUNS
from ..text.reading import Reading
from ..text.speakers import Speakers
from ..text.subjects import opens_subject, subject_of
from .agreement import UNLIKELY, Traits, agreement, read_traits

if TYPE_CHECKING:
    from ..nn.ranker import Links

# The confidence given to a link that rests on a repeated name alone.
_NAME_LINK = 0.8
# The factors on "no antecedent" for "he" and "she", and for other pronouns that are not empty.
_NOBODY, _NOTHING = 0.3, 0.6
# What is set aside for the antecedents that the ranker found negligible.
_UNLISTED = 0.02
_THIRD_PERSON = frozenset(["he", "she", "it", "they"])

Options = list[tuple[Bounds, float]]  # antecedents, each with its probability


class Anaphor(NamedTuple):
    span: Bounds  # in words
    antecedents: Options


@dataclass(eq=False)
class Chain:
    spans: list[Bounds]
    traits: Traits = field(default_factory=Traits)
    shares: list[float] = field(default_factory=list)  # the probability of each span but the first
    links: dict[Bounds, Options] = field(default_factory=dict)  # those within the chain

    @property
    def confidence(self) -> float:
        return round(fmean(self.shares), 4)


def find_anaphors(links: "Links") -> Iterator[Anaphor]:
    options = defaultdict(list)
    for anaphor, antecedent, probability in zip(*(part.tolist() for part in links), strict=True):
        options[tuple(anaphor)].append((tuple(antecedent), probability))
    return (Anaphor(*item) for item in options.items())


def link(reading: Reading, anaphors: Iterable[Anaphor], threshold: float) -> list[Chain]:
    """Left to right, put each anaphor in the chain that has most of its probability."""
    linker = _Linker(reading, threshold)
    for anaphor in _in_prose(reading, _with_speakers(linker.speakers, anaphors)):
        linker.add(*anaphor)
    found = [chain for chain in dict.fromkeys(linker.chains.values()) if len(chain.spans) > 1]
    for chain in found:
        _drop_variants(reading, chain, linker.support)
    return [chain for chain in found if len(chain.spans) > 1]


class _Linker:
    def __init__(self, reading: Reading, threshold: float) -> None:
        self.reading, self.threshold = reading, threshold
        self.speakers = Speakers(reading)
        self.chains: dict[Bounds, Chain] = {}
        self.support: dict[Bounds, float] = defaultdict(float)  # each span's surest link
        self._ending: dict[int, list[Bounds]] = defaultdict(list)

    def add(self, span: Bounds, antecedents: Options) -> None:
        total = 0.0
        for antecedent, probability in antecedents:
            self.support[antecedent] = max(self.support[antecedent], probability)
            total += probability
        if not antecedents or total < self.threshold / 4:
            return
        own = self._chain_of(span).traits
        # A third-person pronoun stands for something, so what one chain loses the others gain.
        is_pronoun = span[0] == span[1] and not own.kinds.isdisjoint(_THIRD_PERSON)
        if is_pronoun:
            antecedents = self._pooled(antecedents, "they" in own.kinds)
        options: dict[Chain, Options] = defaultdict(list)
        for option in antecedents:
            options[self._chain_of(option[0])].append(option)
        barred = self._barred(span, own)
        shares, factors = {}, {}
        for chain, found in options.items():
            share = sum(probability for _, probability in found)
            factors[chain] = agreement(own, chain.traits, share)
            factors[chain] *= UNLIKELY if chain in barred else 1
            shares[chain] = share * factors[chain]
        nobody = max(1 - total, 0)
        if is_pronoun and _refers(self.reading, span[0]):
            nobody *= _NOBODY if own.sexes else _NOTHING
        whole = sum(shares.values()) + nobody + _UNLISTED if is_pronoun else 1
        best = max(shares, key=shares.__getitem__)
        if (share := shares[best] / whole) and share >= self.threshold:
            best.spans.append(span)
            best.shares.append(share)
            best.links[span] = [(other, p * factors[best] / whole) for other, p in options[best]]
            best.traits.add(own)
            self.chains[span], self.support[span] = best, share

    def _chain_of(self, span: Bounds) -> Chain:
        if span not in self.chains:
            self.chains[span] = chain = Chain([span], read_traits(self.reading, span))
            chain.traits.speaker = self.speakers.meant_by(span)
            self._ending[span[1]].append(span)
        return self.chains[span]

    def _pooled(self, antecedents: Options, plural: bool) -> Options:
        """Guesses at the edges of one mention count as one. And "they" points at each of "Tom
        and Rachel" because it stands for both."""
        tags = self.reading.tags
        ranked = sorted(antecedents, key=lambda o: (-len(self._chain_of(o[0]).spans), -o[1]))
        lists = [span for span, _ in ranked if "CC" in tags[span[0] : span[1]]]
        firsts: dict[tuple[int, bool], Bounds] = {}
        pooled = []
        for span, probability in ranked:
            if plural and tags[span[1]] in ("NN", "NNP") and span not in lists:
                span = next((s for s in lists if s[0] <= span[0] and span[1] <= s[1]), span)
            key = self.reading.head(*span), span in lists
            pooled.append((firsts.setdefault(key, span), probability))
        return pooled

    def _barred(self, span: Bounds, own: Traits) -> list[Chain]:
        """The chains of an object's subject, and of whoever says "he", "she" or "you"."""
        spans = []
        subject = subject_of(self.reading, *span)
        # Where the ranker has mixed up "I" and "you", these would bar the right chain.
        if subject is not None and own.kinds <= _THIRD_PERSON:
            spans += [s for s in self._ending[subject] if opens_subject(self.reading, s[0])]
            spans = [s for s in spans if read_traits(self.reading, s).kinds <= _THIRD_PERSON]
        if span[0] == span[1] and own.kinds - {"I"} and (label := self.speakers.label_at(span[0])):
            spans.append(label)
        return [self._chain_of(other) for other in spans]


def _refers(reading: Reading, pronoun: int) -> bool:
    """Only "it" is often empty, and seldom as the subject of a full verb."""
    if reading.words[pronoun].text.lower() != "it":
        return True
    after = pronoun + 1
    finite = after < len(reading.words) and reading.tags[after] in ("VBD", "VBZ")
    return finite and reading.words[after].text.lower() not in AUXILIARIES


def _with_speakers(speakers: Speakers, anaphors: Iterable[Anaphor]) -> Iterable[Anaphor]:
    """In a transcript, each label is the last one like it, and "I" is its turn's label."""
    if not speakers.links:
        return anaphors
    found = {
        span: [option for option in antecedents if speakers.may_link(span, option[0])]
        for span, antecedents in anaphors
    }
    found |= {span: [(label, 1.0)] for span, label in speakers.links.items()}
    return (Anaphor(span, found[span]) for span in sorted(found, key=lambda s: (s[0], -s[1])))


def _in_prose(reading: Reading, anaphors: Iterable[Anaphor]) -> Iterable[Anaphor]:
    """A block of code has no mentions. Code within a line may be a name, but is no pronoun."""
    if not (code := Code(reading.text)):
        return anaphors

    def is_prose(span: Bounds) -> bool:
        first, last = reading.words[span[0]], reading.words[span[1]]
        if first is last and first.text.lower() in PRONOUNS:
            return not code.holds(first.offset)
        return not (code.in_block(first.offset) or code.in_block(last.offset))

    return (
        Anaphor(span, [option for option in antecedents if is_prose(option[0])])
        for span, antecedents in anaphors
        if is_prose(span)
    )


def _drop_variants(reading: Reading, chain: Chain, support: dict[Bounds, float]) -> None:
    """Two guesses at the edges of one mention can both be linked. The surer one stays."""
    kept: dict[Bounds, Bounds] = {}
    taken: dict[int, Bounds] = {}
    for span in sorted(chain.spans, key=support.__getitem__, reverse=True):
        words = range(span[0], span[1] + 1)
        if len(words) == 1 and reading.words[span[0]].text.lower() in PRONOUNS:
            kept[span] = span  # the girl with her dog
        elif taken.keys().isdisjoint(words):
            kept[span] = span
            taken.update(dict.fromkeys(words, span))
        else:
            kept[span] = next(taken[i] for i in words if i in taken)
    if len(spans := [span for span in chain.spans if kept[span] == span]) < len(chain.spans):
        links: dict[Bounds, Options] = {}
        for span in sorted(chain.links, key=lambda span: kept[span] != span):
            if options := [(kept[a], p) for a, p in chain.links[span] if kept[a] != kept[span]]:
                links.setdefault(kept[span], options)
        chain.spans, chain.links = spans, links


def join_distant(
    reading: Reading,
    chains: list[Chain],
    names: Iterable[list[Bounds]],
    distance: int,
    threshold: float,
) -> list[Chain]:
    """Join the mentions of a name that are further apart than the ranker is sure to see."""
    if threshold > _NAME_LINK:
        return chains
    # Of the mentions with one head, the shortest stands for the name.
    by_head = {
        reading.head(first, last): (first, last)
        for first, last in sorted((s for c in chains for s in c.spans), key=lambda s: s[0] - s[1])
    }
    bridges = [
        _bridge(by_head.get(earlier[1], earlier), by_head.get(later[1], later))
        for mentions in names
        for earlier, later in pairwise(mentions)
        if later[0] - earlier[0] > distance
    ]
    parts = [*chains, *bridges]
    joined = [Chain(spans) for spans in merge_groups(part.spans for part in parts)]
    chain_of = {span: chain for chain in joined for span in chain.spans}
    for part in parts:
        chain = chain_of[part.spans[0]]
        chain.shares += part.shares
        for span, options in part.links.items():
            chain.links.setdefault(span, options)
    return [chain for chain in joined if len(chain.spans) > 1]


def _bridge(earlier: Bounds, later: Bounds) -> Chain:
    return Chain([earlier, later], shares=[_NAME_LINK], links={later: [(earlier, _NAME_LINK)]})
