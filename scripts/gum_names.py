"""GUM's named people, places and organisations, as training data and as a test on today's prose.

GUM marks whole noun phrases ("the mayor of Oslo, who left"), and a tagger marks names. A mention
is named if its head is a proper noun.
"""

import argparse
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import runs
import spacy
from spacy.tokens import Doc, Span

from spacy_corefner.build.models import load_model
from spacy_corefner.corpora import conllu
from spacy_corefner.corpora.splits import CORPORA
from spacy_corefner.records.record import Entity, Record
from spacy_corefner.scoring.metrics import Tally

PEER = "dslim/bert-base-NER"
SCORED = {"person": "PER", "place": "LOC", "organization": "ORG"}
LABELS = SCORED | dict.fromkeys(["event", "abstract", "object"], "MISC")
_LINKS = ("of", "and", "for", "the", "&", "-", "de", "on", "'s", "’s")


class Word(NamedTuple):
    start: int
    end: int
    text: str
    proper: bool
    may_be_name: bool  # or part of one
    head: int  # counted through the document; -1 for a root
    relation: str


def read_words(assets: Path, record: Record) -> list[Word]:
    path = assets / "gum" / "dep" / f"{record.id}.conllu"
    (lines,) = conllu.split_documents(path)
    rows = [row for _, line in lines if (row := line.split("\t"))[0].isdigit()]
    offsets = conllu.parse_document(path, lines)[1]
    words = []
    for i, (row, (start, end)) in enumerate(zip(rows, offsets, strict=True)):
        head = i + int(row[6]) - int(row[0]) if int(row[6]) else -1
        text, tag = row[1], row[4]
        proper = tag.startswith("NNP")
        capital = text[0].isupper() and tag != "PRP" and (row[0] != "1" or tag == "JJ")
        words.append(Word(start, end, text, proper, proper or capital, head, row[7]))
    return words


def named_mentions(record: Record, words: list[Word]) -> Iterator[tuple[range, int, str]]:
    """Each one's words, its head and its GUM type. Of those with one head, the shortest counts."""
    firsts = {word.start: i for i, word in enumerate(words)}
    lasts = {word.end: i for i, word in enumerate(words)}
    seen = set()
    for mention in sorted(record.mentions or (), key=lambda m: m.end - m.start):
        span = range(firsts[mention.start], lasts[mention.end] + 1)
        head = next((i for i in span if words[i].head not in span), None)
        if head is not None and words[head].proper and head not in seen:
            seen.add(head)
            yield span, head, mention.label


def name_of(span: range, head: int, kind: str, words: list[Word]) -> range | None:
    """The name inside a named mention, where the syntax leaves no doubt of its edges."""
    if kind == "person":
        flat = [i for i in span if words[i].head == head and words[i].relation == "flat"]
        titled = any(words[i].head == head and words[i].relation == "nmod:desc" for i in span)
        alone = [i for i in span if words[i].text not in ("'s", "’s")] == [head]
        return range(head, max([head, *flat]) + 1) if flat or titled or alone else None
    proper = [i for i in span if words[i].proper]
    name = range(proper[0], proper[-1] + 1)
    outside = [words[i].text.lower() for i in span if i not in name]
    whole = all(words[i].proper or words[i].text in _LINKS for i in name)
    owned = any(words[i].relation == "nmod:poss" for i in name)
    return name if whole and not owned and set(outside) <= {"the", "'s", "’s"} else None


def training_doc(nlp: spacy.Language, record: Record, words: list[Word]) -> Doc:
    """Sure names are entities, other capitalised words are unknown, and the rest is outside."""
    doc = nlp.make_doc(record.text)

    def span_of(first: int, last: int, label: str = "") -> Span:
        span = doc.char_span(words[first].start, words[last].end, label, alignment_mode="expand")
        assert span is not None
        return span

    names, dates = [], set()
    for span, head, kind in named_mentions(record, words):
        capital = words[head].text[0].isupper()
        if kind == "time" and len(span) < 5:
            dates.add(head)
        elif kind in LABELS and capital and (name := name_of(span, head, kind, words)):
            names.append(span_of(name[0], name[-1], LABELS[kind]))
    ents = spacy.util.filter_spans(names)
    doubts = {i for i, word in enumerate(words) if word.may_be_name} - dates
    # The words between two of those: "Bank of the West", "Oslo-based".
    doubts |= {j for i in doubts for n in (2, 3) if i + n in doubts for j in range(i, i + n)}
    hyphens = (i + 1 for i in doubts if words[i + 1 : i + 2] and words[i + 1].text == "-")
    doubts |= {j for i in hyphens for j in (i, i + 1) if j < len(words)}
    unknown = {t.i for i in doubts for t in span_of(i, i)} - {t.i for ent in ents for t in ent}
    doc.set_ents(ents, missing=[doc[i : i + 1] for i in unknown])
    return doc


def peer_entities(records: list[Record]) -> list[list[Entity]]:
    from transformers import pipeline

    # "first" gives a word its first piece's label, as the model was trained.
    tagger = pipeline("ner", PEER, aggregation_strategy="first", stride=64, device="cpu")
    found = (tagger(record.text) for record in records)
    return [[Entity(e["start"], e["end"], e["entity_group"]) for e in ents] for ents in found]


def our_entities(model: str, records: list[Record]) -> list[list[Entity]]:
    nlp = load_model(model)
    return [record.ents or [] for record in runs.predict(runs.with_features(nlp), records)]


def score(
    assets: Path, records: list[Record], find: Callable[[list[Record]], list[list[Entity]]]
) -> dict[str, list[float]]:
    """A named mention is found by an entity of its type that holds its head.

    A mention inside a longer name, as in "University of Oslo", does not count.
    """
    tallies = {label: Tally() for label in ("all", *SCORED.values())}
    for record, entities in zip(records, find(records), strict=True):
        words = read_words(assets, record)
        mentions = list(named_mentions(record, words))
        names = [name for m in mentions if (name := name_of(*m, words))]
        gold = {
            words[head].start: SCORED[kind]
            for span, head, kind in mentions
            if kind in SCORED and not any(head in name and len(name) > len(span) for name in names)
        }
        for label in SCORED.values():
            heads = {start for start, wanted in gold.items() if wanted == label}
            own = [range(e.start, e.end) for e in entities if e.label == label]
            right = sum(not heads.isdisjoint(entity) for entity in own)
            for tally in (tallies["all"], tallies[label]):
                tally.add(right, len(heads), right, len(own))
    return {name: [t.precision, t.recall, t.fscore] for name, t in tallies.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assets", type=Path)
    parser.add_argument("models", nargs="+", help=f"a model's name, a folder, or {PEER}")
    parser.add_argument("--split", default="test", choices=["dev", "test"])
    args = parser.parse_args()
    splits = CORPORA["gum"](args.assets, True)
    rows = []
    for model in args.models:
        find = peer_entities if model == PEER else partial(our_entities, model)
        scores = score(args.assets, splits[args.split], find)
        shares = [*scores["all"], *(scores[label][2] for label in SCORED.values())]
        rows.append([model, *(runs.percent([share]) for share in shares)])
    header = [f"GUM's {args.split} set", "P", "R", "F1", *SCORED.values()]
    runs.publish("gum-names.md", [runs.table(header, rows)])


if __name__ == "__main__":
    main()
