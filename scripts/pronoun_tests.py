"""Score resolvers on GAP and WinoBias, which ask whom one pronoun means."""

import argparse
from collections import defaultdict
from pathlib import Path

import runs

from spacy_corefner.build.models import load_model
from spacy_corefner.corpora.splits import CORPORA
from spacy_corefner.records.record import Offsets, Record
from spacy_corefner.scoring.metrics import Tally


def joins(found: Record, pronoun: Offsets, other: Offsets) -> bool:
    """Whether the pronoun's cluster has a mention that lies in `other` or ends with it.

    So "Bob Suter" is met by "Suter" and by "the skater Bob Suter's", but not by "Bob Suter's son".
    """
    cluster = next((c for c in found.clusters or () if pronoun in c), [])
    return any(
        (other[0] <= start and end <= other[1])
        or (start <= other[0] and end >= other[1] and _trails(found.text[other[1] : end]))
        for start, end in cluster
    )


def _trails(rest: str) -> bool:
    """Nothing, a possessive's ending, or a clause or bracket that describes the name."""
    return rest in ("", "'s", "'") or rest.startswith((",", " (", " who ", " of "))


def gap(golds: list[Record], founds: list[Record]) -> list[str]:
    """Its own measure: the F1 of the two yes-or-no answers for each pronoun."""
    tallies: dict[str | None, Tally] = defaultdict(Tally)
    for gold, found in zip(golds, founds, strict=True):
        places = {m.label: (m.start, m.end) for m in gold.mentions or ()}
        for name in "AB":
            wanted = any(places[name] in cluster for cluster in gold.clusters or ())
            given = joins(found, places["Pronoun"], places[name])
            for key in ("all", gold.domain):
                tallies[key].add(wanted and given, wanted, wanted and given, given)
    return [runs.percent([tallies[key].fscore]) for key in ("all", "masculine", "feminine")]


def winobias(golds: list[Record], founds: list[Record]) -> list[str]:
    """The share of sentences whose first pronoun is joined to the right occupation alone."""
    shares = defaultdict(list)
    for gold, found in zip(golds, founds, strict=True):
        cluster = (gold.clusters or [])[0]
        pronoun = next((m for m in cluster if " " not in gold.text[slice(*m)]), cluster[-1])
        jobs = [(job.start, job.end) for job in gold.mentions or ()]
        meant = [job for job in jobs if any(s <= job[0] and job[1] <= e for s, e in cluster)]
        shares[gold.domain].append([job for job in jobs if joins(found, pronoun, job)] == meant)
    kinds = [f"type{number}_{side}" for number in (1, 2) for side in ("pro", "anti")]
    return [runs.percent(shares[kind]) for kind in kinds]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assets", type=Path)
    parser.add_argument("models", nargs="+", help="a model's name, or a folder")
    args = parser.parse_args()
    tests = {test: CORPORA[test.__name__](args.assets, True)["test"] for test in (gap, winobias)}
    rows = []
    for model in args.models:
        nlp = runs.with_features(load_model(model))
        with nlp.select_pipes(enable="coref_resolver"):
            scores = (test(golds, runs.predict(nlp, golds)) for test, golds in tests.items())
            rows.append([model, *(cell for cells in scores for cell in cells)])
    header = ["", "GAP", "masculine", "feminine", "1, with", "1, against", "2, with", "2, against"]
    runs.publish("pronoun-tests.md", [runs.table(header, rows)])


if __name__ == "__main__":
    main()
