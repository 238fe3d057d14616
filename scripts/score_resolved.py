"""How often `resolve_text` is wrong on GUM, and how much it resolves, at each threshold.

With --fit it first fits the package's calibration and default threshold on the dev set. The
encoder's vectors are kept in features/, so a second run with new heads takes a minute.
"""

import argparse
import json
from bisect import bisect
from pathlib import Path
from typing import NamedTuple

import numpy
import runs
from scipy.optimize import minimize
from scipy.special import expit
from spacy.language import Language
from spacy.tokens import Span

import spacy_corefner
from spacy_corefner.bundled import SMALL
from spacy_corefner.coref import doubt
from spacy_corefner.coref.edits import find_replacements
from spacy_corefner.coref.pronouns import THIRD_PERSON
from spacy_corefner.corpora import conllu
from spacy_corefner.corpora.assets import Asset
from spacy_corefner.corpora.splits import CORPORA
from spacy_corefner.records.record import Offsets

# The default threshold is the lowest at which this share of dev's replacements is wrong. The aim
# is 8% on other texts, and a share of some 450 replacements has a standard error of over 1 point.
WRONG = 0.07
THRESHOLDS = (0.0, 0.5, 0.6, 0.7, 0.8, 0.9)
BANDS = ((0.0, 0.5), (0.5, 0.7), (0.7, 0.8), (0.8, 0.9), (0.9, 1.01))


class Gold:
    """A GUM text's mentions by their heads in its tree."""

    def __init__(self, path: Path) -> None:
        (lines,) = conllu.split_documents(path)
        record, self.words = conllu.parse_document(path, lines)
        self.text = record.text
        rows = [line.split("\t") for _, line in lines if line.split("\t")[0].isdigit()]
        self.tags = [row[4] for row in rows]
        self.relations = [row[7] for row in rows]
        self.parents = [
            i + int(row[6]) - int(row[0]) if row[6] != "0" else None for i, row in enumerate(rows)
        ]
        self.starts = [start for start, _ in self.words]
        clusters = record.clusters or []
        self.cluster = {(m.start, m.end): -i for i, m in enumerate(record.mentions or [], 1)}
        self.cluster |= {mention: i for i, found in enumerate(clusters) for mention in found}
        self.by_head: dict[int | None, list[Offsets]] = {}
        for mention in self.cluster:
            self.by_head.setdefault(self.head(mention), []).append(mention)
        named = {n for m, n in self.cluster.items() if self.tags[self.head(m)].startswith("NN")}
        self.pronouns = [
            word
            for word, tag in zip(self.words, self.tags, strict=True)
            if tag.startswith("PRP") and self.text[slice(*word)].lower() in THIRD_PERSON
        ]
        self.nameable = [word for word in self.pronouns if self.cluster.get(word) in named]

    def head(self, offsets: Offsets) -> int:
        first = bisect(self.starts, offsets[0]) - 1
        inside = range(first, max(bisect(self.starts, offsets[1] - 1), first + 1))
        return min(inside, key=self.depth)

    def depth(self, word: int) -> int:
        parent = self.parents[word]
        return 0 if parent is None else 1 + self.depth(parent)

    def referent(self, offsets: Offsets) -> int | None:
        """That of the mention with this head whose end is nearest, as "Ana" heads "Ana and Tom"."""
        head = self.head(offsets)
        while head not in self.by_head and self.relations[head] in ("flat", "appos"):
            head = self.parents[head]  # from "Roy" to the "Ana" of "Ana Roy"
        mentions = self.by_head.get(head, ())
        nearest = min(mentions, key=lambda m: abs(m[1] - offsets[1]), default=None)
        return nearest and self.cluster[nearest]

    def joins(self, one: Span, other: Span) -> bool:
        first, second = (self.referent((s.start_char, s.end_char)) for s in (one, other))
        return first is not None and first == second


class Outcomes(NamedTuple):
    """An entry for each replacement that any threshold allows."""

    ties: numpy.ndarray
    right: numpy.ndarray
    is_pronoun: numpy.ndarray
    nameable: int  # the third-person pronouns whose gold cluster has a noun phrase
    pronouns: int

    @property
    def scores(self) -> numpy.ndarray:
        return numpy.array(list(map(doubt.calibration().probability, self.ties)))

    def at(self, threshold: float, pronouns: bool = True) -> tuple[int, int]:
        """The replacements that are made, and those of them that are right."""
        made = (self.scores >= threshold) & (self.is_pronoun == pronouns)
        return int(made.sum()), int(self.right[made].sum())

    def row(self, name: str, threshold: float) -> list[str]:
        made, right = self.at(threshold)
        shares = (1 - right / max(made, 1), right / self.nameable, right / self.pronouns)
        return [name, str(made), *(f"{100 * share:.1f}" for share in shares)]


def judge(nlp: Language, golds: list[Gold]) -> Outcomes:
    rows = []
    for gold, doc in zip(golds, nlp.pipe(gold.text for gold in golds), strict=True):
        for found in find_replacements(doc):
            start, end = found.place
            mention = doc[start : start + 1 if found.is_pronoun else end]
            right = gold.joins(mention, doc[slice(*found.antecedent)])
            rows.append((1.0 if found.tie is None else found.tie, right, found.is_pronoun))
    counts = (sum(len(g.nameable) for g in golds), sum(len(g.pronouns) for g in golds))
    return Outcomes(*map(numpy.array, zip(*rows, strict=True)), *counts)


def fit(dev: Outcomes) -> None:
    odds = numpy.array(list(map(doubt.log_odds, dev.ties)))

    def loss(weights: numpy.ndarray) -> float:
        chance = expit(weights[0] * odds + weights[1])
        return -numpy.log(numpy.where(dev.right, chance, 1 - chance)).mean()

    def save(*values: float) -> None:
        fitted = doubt.Calibration(*(round(float(value), 2) for value in values))
        doubt.CALIBRATION.write_text(json.dumps(fitted._asdict()) + "\n", encoding="utf8")
        doubt.calibration.cache_clear()

    weights = minimize(loss, numpy.array([1.0, 0.0])).x
    save(*weights, 0)
    counts = {step / 100: dev.at(step / 100) for step in range(100)}
    save(*weights, min(t for t, (made, right) in counts.items() if made - right <= WRONG * made))


def report(results: dict[str, Outcomes]) -> list[str]:
    default, test = doubt.calibration().threshold, results["general, test"]
    header = ["replaced", "wrong, %", "right, % of nameable", "right, % of all"]
    curve = [
        test.row(f"{t:g}" + ", the default" * (t == default), t)
        for t in sorted({*THRESHOLDS, default})
    ]
    bands = []
    for low, high in BANDS:
        inside = (low <= test.scores) & (test.scores < high) & test.is_pronoun
        if inside.any():
            means = (f"{100 * values[inside].mean():.0f}" for values in (test.scores, test.right))
            bands.append([f"{low:g} to {min(high, 1):g}", str(inside.sum()), *means])
    made, right = test.at(default, pronouns=False)
    return [
        f"{doubt.calibration()}\n",
        f"The test set has {test.pronouns} third-person pronouns, {test.nameable} nameable.\n",
        runs.table(["threshold", *header], curve),
        runs.table(["by default", *header], (o.row(name, default) for name, o in results.items())),
        runs.table(["score", "pronouns", "mean score, %", "right, %"], bands),
        f"With descriptions=True, {made} more are replaced, and {made - right} wrongly.\n",
    ]


def plot(curves: dict[str, Outcomes], path: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    def point(outcomes: Outcomes, threshold: float) -> tuple[float, float]:
        made, right = outcomes.at(threshold)
        return 100 * right / outcomes.nameable, 100 - 100 * right / max(made, 1)

    figure = Figure(figsize=(5.5, 3.2), layout="constrained")
    axes = figure.subplots()
    for name, outcomes in curves.items():
        steps = [step / 50 for step in range(50) if outcomes.at(step / 50)[0] >= 50]
        axes.plot(*zip(*(point(outcomes, step) for step in steps), strict=True), label=name)
    first, default = next(iter(curves.values())), doubt.calibration().threshold
    for threshold, name in ((0, "0"), (0.5, "0.5"), (default, "default"), (0.9, "0.9")):
        axes.plot(*point(first, threshold), "o", color="C0")
        axes.annotate(name, point(first, threshold), xytext=(5, -10), textcoords="offset points")
    axes.set(xlabel="nameable pronouns replaced rightly, %", ylabel="wrong replacements, %")
    axes.set(xlim=(None, axes.get_xlim()[1] + 4), ylim=(0, None))
    axes.legend(frameon=False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": ""}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})


def resolver(encoder: str) -> Language:
    nlp = runs.with_features(spacy_corefner.load("general", encoder=encoder))
    nlp.remove_pipe("concept_collapser")
    return nlp


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assets", type=Path)
    parser.add_argument("--fit", action="store_true", help=f"write {doubt.CALIBRATION.name}")
    args = parser.parse_args()
    gum, splits = Asset(args.assets, "gum"), CORPORA["gum"](args.assets, True)
    dev, test = (
        [Gold(gum.file(f"dep/{record.id}.conllu")) for record in splits[name]]
        for name in ("dev", "test")
    )
    general = resolver("auto")
    on_dev = judge(general, dev)
    if args.fit:
        fit(on_dev)
    curves = {"general": judge(general, test), "general-small": judge(resolver(SMALL), test)}
    Path("metrics").mkdir(exist_ok=True)
    plot(curves, Path("metrics", "resolved.svg"))
    results = {"general, dev": on_dev} | {f"{name}, test": o for name, o in curves.items()}
    runs.publish("resolved.md", report(results))


if __name__ == "__main__":
    main()
