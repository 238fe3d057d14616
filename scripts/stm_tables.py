"""STM's concepts over its five folds: without clusters, with predicted ones, and with noisy gold
ones, as in Dai et al.'s Figure 4."""

import argparse
import random
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

import coref_tables
import runs
import spacy

from spacy_corefner.bundled import SMALL
from spacy_corefner.records.record import Record

FOLDS = range(5)
NOISES = (0, 25, 50, 75, 100)
MODEL = "components.coref_ner.model"
SHIFTS = [shift for shift in range(-5, 6) if shift]
(TRANSFER,) = (row for row in coref_tables.ROWS if row.name == "stm-transfer")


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


def train_and_score(fold: int, kind: str | int, encoder: str, gpu: int) -> dict[str, Any]:
    """`kind` is none, predicted, or the share of noise in gold clusters."""
    corpus, name = Path("corpus", f"stm/fold_{fold}"), run_name(fold, kind, encoder)
    resolver = Path("training", resolver_run(fold, encoder), "model-last")
    settings: dict[str, Any] = {"paths.resolver": resolver, "paths.encoder": encoder}
    if kind == "none":
        settings |= {f"{MODEL}.layer": "none", f"{MODEL}.vote_weight": 0.0}
    elif kind != "predicted":
        settings |= {f"{MODEL}.vote_weight": 0.0, "components.coref_ner.cluster_dropout": 0.0}
        nlp = spacy.blank("en")
        for split in ("train", "dev", "test"):
            noisy = [with_noise(r, int(kind), nlp) for r in runs.read(corpus / f"{split}.spacy")]
            runs.write(Path("corpus", name, f"{split}.spacy"), noisy)
        corpus = Path("corpus", name)
    settings |= {"paths.train": corpus / "train.spacy", "paths.dev": corpus / "dev.spacy"}
    model = runs.train("pipeline.cfg", name, gpu, settings)
    unused = ["concept_collapser", *["coref_resolver"] * (kind != "predicted")]
    nlp = runs.load(model, exclude=unused)
    return runs.score(nlp, corpus / "test.spacy", given_clusters=isinstance(kind, int))["entities"]


def run_name(fold: int, kind: str | int, encoder: str) -> str:
    return f"stm/{Path(encoder).name}/{kind}/fold_{fold}"


def resolver_run(fold: int, encoder: str) -> str:
    return coref_tables.run_name(TRANSFER, f"stm/fold_{fold}", "general", encoder)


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
    parser.add_argument("--encoder", default=SMALL)
    parser.add_argument("--gpu-id", type=int, default=-1)
    args = parser.parse_args()
    encoder, gpu = args.encoder, args.gpu_id
    resolve = partial(
        coref_tables.train_and_score, TRANSFER, source="general", encoder=encoder, gpu=gpu
    )
    runs.finish(
        {resolver_run(fold, encoder): partial(resolve, f"stm/fold_{fold}") for fold in FOLDS}
    )
    titles = {"predicted": "predicted clusters", "none": "no clusters"}
    titles |= {noise: f"gold clusters, {noise}% noise" for noise in NOISES}
    pairs = [(fold, kind) for kind in titles for fold in FOLDS]
    done = runs.finish(
        {run_name(f, k, encoder): partial(train_and_score, f, k, encoder, gpu) for f, k in pairs}
    )
    rows, means = [], {}
    for kind, title in titles.items():
        f1, differing = (
            [done[run_name(fold, kind, encoder)][key] for fold in FOLDS]
            for key in ("fscore", "inconsistency")
        )
        rows.append([title, runs.percent(f1, spread=True), runs.percent(differing)])
        means[kind] = 100 * fmean(f1)
    plot(means, Path("metrics", "noise.svg"))
    runs.publish("stm-tables.md", [runs.table(["STM", "test F1", "inconsistency"], rows)])


if __name__ == "__main__":
    main()
