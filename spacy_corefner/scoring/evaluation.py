"""Predicted records against gold ones, by character offsets: the scores, and the mistakes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from math import comb
from typing import Any, NamedTuple

from ..errors import CorefnerError
from ..records.record import Entity, Offsets, Record
from ..text.heads import guess_head
from ..text.lexicon import PRONOUN_KINDS
from .metrics import PRF, CorefScore, Tally

VERSION = 1
METRICS = ("muc", "b3", "ceafe", "lea", "conll")
OUTCOMES = ("right", "wrong", "unlinked")

_KIND = {word: kind for kind, words in PRONOUN_KINDS.items() for word in words}
_WORD = re.compile(r"['’]s\b|--|\w+(?:[.,&]\w+)*|\S")


class Pronoun(NamedTuple):
    span: Offsets
    kind: str  # he, she, it or they
    outcome: str
    expected: Offsets
    chosen: Offsets | None


class Mistake(NamedTuple):
    kind: str
    span: Offsets
    note: str = ""
    # The mention that the pipeline linked it to, and one that it belongs with.
    chosen: Offsets | None = None
    expected: Offsets | None = None


def score_pairs(pairs: Iterable[tuple[Record, Record]]) -> dict[str, Any]:
    """Score (gold, predicted) pairs, overall and by domain, as plain data with scores in 0..1.

    A task is scored on the documents whose gold has it, and is None if no prediction has it.
    """
    overall = _Scores()
    domains: defaultdict[str, _Scores] = defaultdict(_Scores)
    has_ents = has_clusters = False
    for gold, predicted in pairs:
        if gold.text != predicted.text:
            raise CorefnerError(f"{gold.place or gold.id}: the prediction has another text")
        has_ents |= predicted.ents is not None
        has_clusters |= predicted.clusters is not None
        overall.add(gold, predicted)
        if gold.domain:
            domains[gold.domain].add(gold, predicted)
    return {
        "version": VERSION,
        **overall.report(has_ents, has_clusters),
        "domains": {name: domains[name].report(has_ents, has_clusters) for name in sorted(domains)},
    }


class _Scores:
    def __init__(self) -> None:
        self.documents: Counter[str] = Counter()
        self.entities = Tally()
        self.labels: defaultdict[str, Tally] = defaultdict(Tally)
        self.repeats: Counter[str] = Counter()
        self.mentions = Tally()
        self.coref = CorefScore()
        self.pronouns: Counter[tuple[str, str]] = Counter()

    def add(self, gold: Record, predicted: Record) -> None:
        self.documents["all"] += 1
        if gold.ents is not None:
            self.documents["entities"] += 1
            key_ents, response_ents = _entities(gold), _entities(predicted)
            for entity in key_ents | response_ents:
                in_key, in_response = entity in key_ents, entity in response_ents
                for tally in (self.entities, self.labels[entity.label]):
                    tally.add(in_key & in_response, in_key, in_key & in_response, in_response)
            self.repeats.update(_count_repeats(gold, predicted))
        if gold.clusters is not None:
            self.documents["coreference"] += 1
            key, response = _clusters(gold), _clusters(predicted)
            self.coref.add(key, response)
            wanted, found = _cluster_of(key).keys(), _cluster_of(response).keys()
            self.mentions.add(len(wanted & found), len(wanted), len(wanted & found), len(found))
            self.pronouns.update((p.kind, p.outcome) for p in judge_pronouns(gold, predicted))

    def report(self, has_ents: bool, has_clusters: bool) -> dict[str, Any]:
        entities = coreference = pronouns = None
        if has_ents and self.documents["entities"]:
            entities = {
                "documents": self.documents["entities"],
                **_counted(self.entities),
                "pairs": (pairs := self.repeats["pairs"]),
                "inconsistency": 1 - self.repeats["alike"] / pairs if pairs else None,
                "labels": {label: _counted(self.labels[label]) for label in sorted(self.labels)},
            }
        if has_clusters and self.documents["coreference"]:
            coreference = {
                "documents": self.documents["coreference"],
                **{name: _prf(getattr(self.coref, name)) for name in METRICS},
                "mentions": _counted(self.mentions),
            }
            pronouns = {
                "all": self._shares("he", "she", "it", "they"),
                "he_she": self._shares("he", "she"),
            }
        return {
            "documents": self.documents["all"],
            "entities": entities,
            "coreference": coreference,
            "pronouns": pronouns,
        }

    def _shares(self, *kinds: str) -> dict[str, float | None]:
        counts = {name: sum(self.pronouns[kind, name] for kind in kinds) for name in OUTCOMES}
        total = sum(counts.values())
        return {"count": total} | {k: n / total if total else None for k, n in counts.items()}


def _count_repeats(gold: Record, predicted: Record) -> dict[str, int]:
    """The pairs of gold entities with one text and label, and those that are tagged alike."""
    covering = {
        i: entity for entity in _entities(predicted) for i in range(entity.start, entity.end)
    }
    names: Counter[Any] = Counter()
    taggings: Counter[Any] = Counter()
    for entity in _entities(gold):
        start, end = entity.start, entity.end
        found = {covering[i] for i in range(start, end) if i in covering}
        name = gold.text[start:end], entity.label
        names[name] += 1
        taggings[name, frozenset((e.start - start, e.end - start, e.label) for e in found)] += 1
    pairs, alike = (sum(comb(n, 2) for n in counts.values()) for counts in (names, taggings))
    return {"pairs": pairs, "alike": alike}


def judge_pronouns(gold: Record, predicted: Record) -> Iterator[Pronoun]:
    """Each gold third-person pronoun that follows a full mention, with what it was linked to."""
    text = gold.text
    chosen: dict[Offsets, Offsets | None] = {}
    for cluster in _clusters(predicted):
        # Pronouns before the first full mention take that one.
        nearest = next((span for span in cluster if not _pronoun_kind(text, span)), None)
        for span in cluster:
            if _pronoun_kind(text, span):
                chosen.setdefault(span, nearest)
            else:
                nearest = span
    head_of = {span: _head(text, span) for span in set(chosen.values()) if span}
    for cluster in _clusters(gold):
        heads = {_head(text, span) for span in cluster}
        expected = None
        for span in cluster:
            kind = _pronoun_kind(text, span)
            if not kind:
                expected = span
            elif expected and kind in ("he", "she", "it", "they"):
                link = chosen.get(span)
                outcome = "unlinked" if not link else "right" if head_of[link] in heads else "wrong"
                yield Pronoun(span, kind, outcome, expected, link)


def entity_mistakes(gold: Record, predicted: Record) -> Iterator[Mistake]:
    key, response = _entities(gold), _entities(predicted)
    extra = response - key
    covering = {i: entity for entity in extra for i in range(entity.start, entity.end)}
    for entity in key - response:
        span = entity.start, entity.end
        other = next((covering[i] for i in range(*span) if i in covering), None)
        if other is None:
            yield Mistake("missed entity", span, entity.label)
            continue
        extra.discard(other)
        if (other.start, other.end) == span:
            yield Mistake("wrong label", span, f"{entity.label}, tagged as {other.label}")
        else:
            found = " ".join(gold.text[other.start : other.end].split())
            yield Mistake("wrong bounds", span, f"{entity.label}; found “{found}”, {other.label}")
    for entity in extra:
        yield Mistake("spurious entity", (entity.start, entity.end), entity.label)


def coreference_mistakes(gold: Record, predicted: Record) -> Iterator[Mistake]:
    """Mentions on one side only, links between two gold clusters, and links that are missing."""
    key, response = _clusters(gold), _clusters(predicted)
    key_of, response_of = _cluster_of(key), _cluster_of(response)
    pronouns = {p.span: p for p in judge_pronouns(gold, predicted) if p.outcome == "wrong"}
    for span, pronoun in pronouns.items():
        yield Mistake("wrong pronoun", span, chosen=pronoun.chosen, expected=pronoun.expected)
    for cluster in key:
        reached: set[int] = set()
        for i, span in enumerate(cluster):
            if span not in response_of:
                yield Mistake("missed mention", span, expected=_neighbour(cluster, i))
                continue
            if reached and response_of[span] not in reached and span not in pronouns:
                yield Mistake("missed link", span, expected=_neighbour(cluster, i))
            reached.add(response_of[span])
    for cluster in response:
        previous = None
        for i, span in enumerate(cluster):
            if span not in key_of:
                yield Mistake("spurious mention", span, chosen=_neighbour(cluster, i))
                continue
            if previous and key_of[previous] != key_of[span] and span not in pronouns:
                yield Mistake("wrong link", span, chosen=previous)
            previous = span


def _neighbour(cluster: list[Offsets], i: int) -> Offsets:
    return cluster[i - 1 if i else 1]


def _entities(record: Record) -> set[Entity]:
    return {Entity(entity.start, entity.end, entity.label) for entity in record.ents or ()}


def _clusters(record: Record) -> list[list[Offsets]]:
    """The clusters of two mentions or more, each in text order."""
    groups = (sorted({(start, end) for start, end in group}) for group in record.clusters or ())
    return [group for group in groups if len(group) > 1]


def _cluster_of(clusters: list[list[Offsets]]) -> dict[Offsets, int]:
    return {span: i for i, cluster in reversed(list(enumerate(clusters))) for span in cluster}


def _pronoun_kind(text: str, span: Offsets) -> str | None:
    word = text[span[0] : span[1]].strip()
    return None if word in ("US", "IT") else _KIND.get(word.lower())


def _head(text: str, span: Offsets) -> int:
    """Where the mention's head starts. It needs no Doc, so both sides are split alike."""
    words = list(_WORD.finditer(text, *span))
    if not words:
        return span[0]
    return words[guess_head([word[0].replace("’", "'") for word in words])].start()


def _prf(score: Tally | PRF) -> dict[str, float]:
    return {"precision": score.precision, "recall": score.recall, "fscore": score.fscore}


def _counted(tally: Tally) -> dict[str, float]:
    return _prf(tally) | {"gold": int(tally.key), "predicted": int(tally.response)}
