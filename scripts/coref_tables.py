"""Brack et al.'s coreference tables: train and score every row, then print them as Markdown."""

import argparse
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import runs
import science
import spacy

from spacy_corefner.bundled import SMALL

FOLDS = range(5)
# The source of the `science` recipe: the general resolver on the small encoder, trained on CRAFT.
CRAFT = "craft"
METRICS = {"muc": "MUC", "b3": "B3", "ceafe": "CEAF-e", "conll": "CoNLL", "lea": "LEA"}


class Row(NamedTuple):
    title: str
    name: str
    folders: list[str]  # of the corpus, one a run
    train: str | None
    steps: int
    transfer: bool
    paper: float


STM = [f"stm/fold_{fold}" for fold in FOLDS]
ROWS = [
    Row("STM, source corpus alone", "stm-source", STM, None, 0, True, 37.1),
    Row("STM alone", "stm-alone", STM, "train", 800, False, 50.4),
    Row("STM with transfer", "stm-transfer", STM, "train", 640, True, 61.4),
    Row("SciERC alone", "scierc-alone", ["scierc"], "train", 2800, False, 59.3),
    Row("SciERC with transfer", "scierc-transfer", ["scierc"], "train", 2100, True, 60.1),
    Row("1/5 of SciERC alone", "fifth-alone", ["scierc"], "train-fifth", 840, False, 47.1),
    Row("1/5 with transfer", "fifth-transfer", ["scierc"], "train-fifth", 700, True, 54.2),
]
# Their Tables 5 and 6, for STM with transfer.
PAPER_METRICS = {
    "muc": (64.5, 63.5, 63.9),
    "b3": (61.0, 60.0, 60.4),
    "ceafe": (60.5, 59.6, 60.0),
    "conll": (62.0, 61.0, 61.4),
}
PAPER_DOMAINS = {
    "Agriculture": (48.0, 62.8),
    "Astronomy": (50.5, 61.1),
    "Biology": (52.2, 57.5),
    "Chemistry": (49.0, 56.3),
    "Computer_Science": (59.1, 74.9),
    "Earth_Science": (39.6, 57.5),
    "Engineering": (52.8, 59.8),
    "Materials_Science": (47.6, 52.1),
    "Mathematics": (42.5, 55.7),
    "Medicine": (51.0, 62.1),
}


def run_name(row: Row, folder: str, source: str, encoder: str) -> str:
    """Results from another source or encoder are other results."""
    origin = "-".join(Path(source).parts).strip("/-") if row.transfer else "fresh"
    return f"coref/{Path(encoder).name}/{origin}/{row.name}-{Path(folder).name}"


def train_and_score(row: Row, folder: str, source: str, encoder: str, gpu: int) -> dict[str, Any]:
    corpus, name = Path("corpus", folder), run_name(row, folder, source, encoder)
    if row.transfer and source == CRAFT:
        source = str(science.source(gpu))
    if row.train:
        settings = {
            "paths.train": corpus / f"{row.train}.spacy",
            "paths.dev": corpus / "dev.spacy",
            "paths.start_from": source if row.transfer else None,
            "paths.encoder": encoder,
            "training.max_steps": row.steps,
        }
        nlp = runs.load(runs.train("resolver.cfg", name, gpu, settings))
    elif source in ("general", "science"):
        nlp, model = spacy.blank("en"), {"encoder": {"name": encoder}}
        nlp.add_pipe("coref_resolver", config={"pretrained": source, "model": model})
    else:
        nlp = spacy.load(source)
    return runs.score(runs.with_features(nlp), corpus / "test.spacy")


def report(results: dict[str, list[Any]]) -> list[str]:
    def mean(scores: list[Any], metric: str = "conll", part: str = "fscore", **how: Any) -> str:
        return runs.percent([each["coreference"][metric][part] for each in scores], **how)

    overall = [[row.title, mean(results[row.name], spread=True), f"{row.paper}"] for row in ROWS]
    alone, transfer = results["stm-alone"], results["stm-transfer"]
    metrics = [
        [
            title,
            *(mean(transfer, metric, part) for part in ("precision", "recall", "fscore")),
            *map(str, PAPER_METRICS.get(metric, "---")),
        ]
        for metric, title in METRICS.items()
    ]
    domains = []
    for domain, papers in PAPER_DOMAINS.items():
        ours = [mean([fold["domains"][domain] for fold in folds]) for folds in (alone, transfer)]
        domains.append([domain.replace("_", " "), *ours, *map(str, papers)])
    return [
        runs.table(["test CoNLL F1", "ours", "the paper"], overall),
        runs.table(["with transfer", "P", "R", "F1", "paper P", "paper R", "paper F1"], metrics),
        runs.table(["domain", "alone", "transfer", "paper alone", "paper transfer"], domains),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--source", default=CRAFT, help="craft, bundled weights or a pipeline")
    parser.add_argument("--encoder", default=SMALL)
    parser.add_argument("--gpu-id", type=int, default=-1)
    args = parser.parse_args()
    if args.source == CRAFT and args.encoder != SMALL:
        parser.error("the source craft is for the small encoder: give --source general")
    run = partial(train_and_score, source=args.source, encoder=args.encoder, gpu=args.gpu_id)
    name = partial(run_name, source=args.source, encoder=args.encoder)
    pairs = [(row, folder) for row in ROWS for folder in row.folders]
    done = runs.finish({name(*pair): partial(run, *pair) for pair in pairs})
    results = {row.name: [done[name(row, f)] for f in row.folders] for row in ROWS}
    runs.publish("coref-tables.md", report(results))


if __name__ == "__main__":
    main()
