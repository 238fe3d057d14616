"""STM's concepts over its five folds: without clusters, with predicted ones, and with noisy gold
ones, as in Dai et al.'s Figure 4."""

import argparse
import random
import shutil
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

import runs
import science
import spacy

from spacy_corefner.bundled import SMALL
from spacy_corefner.records.record import Record

FOLDS = range(5)
NOISES = (0, 50, 100)
SHIFTS = [shift for shift in range(-5, 6) if shift]


def with_noise(record: Record, noise: int, nlp: spacy.Language) -> Record:
    """That share of the mentions is dropped, or moved by up to five tokens, half and half."""
    doc, chance = nlp.make_doc(record.text), random.Random(f"{record.id} {noise}")

    def disturbed(start: int, end: int) -> list[tuple[int, int]]:
        if 100 * chance.random() >= noise:
            return [(start, end)]
        span, shift = doc.char_span(start, end, alignment_mode="expand"), chance.choice(SHIFTS)
        moved = doc[max(span.start + shift, 0) : max(span.end + shift, 0)]
        kept = chance.random() < 0.5 and moved.text.strip()
        return [(moved.start_char, moved.end_char)] if kept else []

    clusters = ([new for old in group for new in disturbed(*old)] for group in record.clusters)
    return replace(record, clusters=[group for group in clusters if len(group) > 1])


def train_and_score(fold: int, kind: str | int, recipe: science.Recipe) -> dict[str, Any]:
    """`kind` is predicted, none, or the share of noise in gold clusters."""
    corpus, name = Path("corpus", f"stm/fold_{fold}"), run_name(fold, kind)
    if kind == "predicted":
        model = Path("training", name, "model-last")
        shutil.copytree(recipe.pipeline(fold), model, dirs_exist_ok=True)
        return runs.score(runs.load(model), corpus / "test.spacy")["entities"]
    nlp = spacy.blank("en")
    for split in ("train", "test"):
        records = runs.read(corpus / f"{split}.spacy")
        changed = (
            replace(r, clusters=[]) if kind == "none" else with_noise(r, int(kind), nlp)
            for r in records
        )
        runs.write(Path("corpus", name, f"{split}.spacy"), changed)
    corpus = Path("corpus", name)
    settings = {
        "components.coref_ner.model.vote_weight": 0.0,
        "components.coref_ner.cluster_dropout": 0.0,
        "components.coref_ner.clusters": "doc",
    }
    model = recipe.finished(fold, str(kind), corpus / "train.spacy", settings)
    nlp = runs.load(model, exclude=["concept_collapser", "coref_resolver"])
    return runs.score(nlp, corpus / "test.spacy", given_clusters=True)["entities"]


def run_name(fold: int, kind: str | int) -> str:
    return f"stm/{SMALL}/{kind}/fold_{fold}"


def plot(means: dict[str | int, float], path: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure(figsize=(5.5, 3.2), layout="constrained")
    axes = figure.subplots()
    axes.plot(NOISES, [means[noise] for noise in NOISES], "o-", label="gold clusters with noise")
    axes.axhline(means["none"], color="grey", linestyle="--", label="no clusters")
    axes.set(xlabel="noisy mentions, %", ylabel="entity F1 on STM", xticks=NOISES)
    axes.legend(frameon=False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": ""}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assets", type=Path)
    parser.add_argument("--gpu-id", type=int, default=-1)
    args = parser.parse_args()
    recipe = science.Recipe(args.assets, args.gpu_id)
    titles = {"predicted": "predicted clusters", "none": "no clusters"}
    titles |= {noise: f"gold clusters, {noise}% noise" for noise in NOISES}
    pairs = [(fold, kind) for kind in titles for fold in FOLDS]
    done = runs.finish({run_name(*pair): partial(train_and_score, *pair, recipe) for pair in pairs})
    rows, means = [], {}
    for kind, title in titles.items():
        f1, differing = (
            [done[run_name(fold, kind)][key] for fold in FOLDS]
            for key in ("fscore", "inconsistency")
        )
        rows.append([title, runs.percent(f1, spread=True), runs.percent(differing)])
        means[kind] = 100 * fmean(f1)
    plot(means, Path("metrics", "noise.svg"))
    runs.publish("stm-tables.md", [runs.table(["STM", "test F1", "inconsistency"], rows)])


if __name__ == "__main__":
    main()
