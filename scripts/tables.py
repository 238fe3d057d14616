"""Brack et al.'s coreference tables: train and score every row, then print them as Markdown.

Each result is saved as it comes, and a run that has one is not repeated. Several copies of this
script may run at once: each takes the runs that no other has.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from statistics import fmean, stdev
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

FOLDS = range(5)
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
    Row(
        "1/5 of SciERC with transfer",
        "fifth-transfer",
        ["scierc"],
        "train-fifth",
        700,
        True,
        54.2,
    ),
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


def run_name(row: Row, folder: str, source: str) -> Path:
    """Results from another source are other results."""
    origin = "-".join(Path(source).parts).strip("/-") if row.transfer else "fresh"
    return Path("tables", origin, f"{row.name}-{Path(folder).name}")


def result_file(row: Row, folder: str, source: str) -> Path:
    return Path("metrics") / f"{run_name(row, folder, source)}.json"


def train_and_score(row: Row, folder: str, source: str, gpu: str) -> None:
    def call(*arguments: object) -> None:
        if subprocess.run([sys.executable, "-m", *map(str, arguments)]).returncode:
            sys.exit(f"{row.title} failed on {folder}")

    corpus, model = Path("corpus", folder), source
    if row.train:
        output = Path("training") / run_name(row, folder, source)
        settings = {
            "paths.train": corpus / f"{row.train}.spacy",
            "paths.dev": corpus / "dev.spacy",
            "paths.features": "features",
            "paths.start_from": source if row.transfer else "null",
            "training.max_steps": row.steps,
            "training.eval_frequency": row.steps // 2,
        }
        flags = [part for name, value in settings.items() for part in (f"--{name}", value)]
        call("spacy", "train", "configs/resolver.cfg", "-o", output, "--gpu-id", gpu, *flags)
        model = str(output / "model-last")
    test, result = corpus / "test.spacy", result_file(row, folder, source)
    call("spacy_corefner", "evaluate", test, "--model", model, "--gpu-id", gpu, "-o", result)


def table(header: list[str], rows: list[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def report(results: dict[str, list[Any]]) -> str:
    def values(scores: list[Any], metric: str = "conll", part: str = "fscore") -> list[float]:
        return [100 * each["coreference"][metric][part] for each in scores]

    def mean(scores: list[Any], metric: str = "conll", part: str = "fscore") -> str:
        return f"{fmean(values(scores, metric, part)):.1f}"

    overall = []
    for row in ROWS:
        scores = results[row.name]
        spread = f" ± {stdev(values(scores)):.1f}" if len(scores) > 1 else ""
        overall.append([row.title, mean(scores) + spread, f"{row.paper}"])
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
        ours = [mean([fold["domains"][domain] for fold in runs]) for runs in (alone, transfer)]
        domains.append([domain.replace("_", " "), *ours, *map(str, papers)])
    tables = [
        table(["test CoNLL F1", "ours", "the paper"], overall),
        table(["STM with transfer", "P", "R", "F1", "paper P", "paper R", "paper F1"], metrics),
        table(["STM by domain", "alone", "transfer", "paper alone", "paper transfer"], domains),
    ]
    return "\n".join(tables)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--source", default="general", help="bundled weights or a pipeline")
    parser.add_argument("--gpu-id", default="-1")
    args = parser.parse_args()
    runs = [(row, folder) for row in ROWS for folder in row.folders]
    # The second pass waits for the runs that other copies took, and redoes any that they dropped.
    for timeout in (0, -1):
        for row, folder in runs:
            result = result_file(row, folder, args.source)
            result.parent.mkdir(parents=True, exist_ok=True)
            try:
                with FileLock(result.with_suffix(".lock"), timeout=timeout):
                    if not result.exists():
                        train_and_score(row, folder, args.source, args.gpu_id)
            except Timeout:
                continue
    results = {
        row.name: [json.loads(result_file(row, f, args.source).read_text()) for f in row.folders]
        for row in ROWS
    }
    text = report(results)
    Path("metrics", "tables.md").write_text(text, encoding="utf8")
    print(f"\n{text}")


if __name__ == "__main__":
    main()
