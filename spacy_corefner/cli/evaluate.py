"""`corefner evaluate`: a pipeline's scores on an annotated corpus."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..build.models import DEFAULT_MODEL
from ..readers import FORMATS
from ..scoring.evaluation import METRICS, OUTCOMES
from .console import Console, print_table, printable
from .options import MODELS, add_gpu_option, options_of

_NAMES = {"muc": "MUC", "b3": "B3", "ceafe": "CEAF-e", "lea": "LEA", "conll": "CoNLL"}
_EPILOG = """\
examples:
  corefner evaluate corpus/stm/fold_0/test.spacy -o scores.json
  corefner evaluate dev.conllu --model general --errors errors.html"""


def add_parser(subparsers: "argparse._SubParsersAction") -> argparse.ArgumentParser:
    parser = subparsers.add_parser(
        "evaluate",
        help="score a pipeline on an annotated corpus",
        description="Run a pipeline on a corpus's raw text, and score its entities,\n"
        "coreference and pronouns against the corpus's own, by character offsets.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "inputs",
        metavar="CORPUS",
        nargs="+",
        type=Path,
        help="any file or folder that convert reads",
    )
    parser.add_argument(
        "--model",
        default=DEFAULT_MODEL,
        metavar="M",
        help=f"{MODELS} (default: %(default)s)",
    )
    parser.add_argument(
        "--format", choices=FORMATS, help="the corpus's format (default: by name and content)"
    )
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="write all the scores as JSON"
    )
    parser.add_argument(
        "--errors", type=Path, metavar="FILE", help="write an HTML page of the mistakes"
    )
    add_gpu_option(parser)
    return parser


def run(args: argparse.Namespace, console: Console) -> None:
    from ..build.evaluating import evaluate

    scores = evaluate(args.inputs, args.model, options_of(args), console, args.output, args.errors)
    print(f"{printable(args.model)}, documents: {scores['documents']:,}{console.skipped_note}")
    for header, *rows in _tables(scores):
        print()
        print_table(header, rows, ".1f")


def _tables(scores: dict[str, Any]) -> Iterator[list[list[Any]]]:
    if entities := scores["entities"]:
        labelled = [("all", entities), *entities["labels"].items()]
        yield [
            [_heading("Entities", entities, scores), "P", "R", "F1", "gold"],
            *([label, *_prf(each), each["gold"]] for label, each in labelled),
        ]
        if entities["pairs"]:
            yield [
                ["Repeated entities", "tagged differently", "pairs"],
                ["all", _percent(entities["inconsistency"]), entities["pairs"]],
            ]
    if coreference := scores["coreference"]:
        yield [
            [_heading("Coreference", coreference, scores), "P", "R", "F1"],
            ["mentions", *_prf(coreference["mentions"])],
            *([_NAMES[name], *_prf(coreference[name])] for name in METRICS),
        ]
        groups = {"all": scores["pronouns"]["all"], "he, she": scores["pronouns"]["he_she"]}
        yield [
            ["Pronouns", *OUTCOMES, "gold"],
            *(
                [name, *(_percent(each[outcome]) for outcome in OUTCOMES), each["count"]]
                for name, each in groups.items()
            ),
        ]
    if len(scores["domains"]) > 1:
        paths: dict[str, tuple[str, ...]] = {"entities": ("entities", "fscore")} if entities else {}
        if coreference:
            paths |= {_NAMES[name]: ("coreference", name, "fscore") for name in METRICS}
            paths["pronouns right"] = ("pronouns", "all", "right")
        yield [
            ["F1 by domain", "documents", *paths],
            *(
                [name, each["documents"], *(_at(each, path) for path in paths.values())]
                for name, each in scores["domains"].items()
            ),
        ]


def _heading(task: str, part: dict[str, Any], scores: dict[str, Any]) -> str:
    scored, total = part["documents"], scores["documents"]
    return task if scored == total else f"{task} (in {scored:,} of {total:,})"


def _at(scores: Any, path: tuple[str, ...]) -> float | None:
    for key in path:
        scores = scores and scores[key]
    return _percent(scores)


def _prf(score: dict[str, float]) -> list[float | None]:
    return [_percent(score[key]) for key in ("precision", "recall", "fscore")]


def _percent(share: float | None) -> float | None:
    return None if share is None else 100.0 * share
