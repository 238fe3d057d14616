"""`corefner evaluate`: a pipeline's scores on an annotated corpus."""

import argparse
import json
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy_corefner.build.messages import Skipped, tell
from spacy_corefner.build.models import NO_MODEL, check_model, load_model
from spacy_corefner.cli.options import at_least
from spacy_corefner.errors import CorefnerError
from spacy_corefner.files.output import check_not_input, whole_file
from spacy_corefner.pages.mistakes import error_page
from spacy_corefner.readers import FORMATS, read_inputs
from spacy_corefner.records.record import Record
from spacy_corefner.scoring.evaluation import METRICS, OUTCOMES, score_pairs

if TYPE_CHECKING:
    from spacy.language import Language

_BATCH = 16
_NAMES = {"muc": "MUC", "b3": "B3", "ceafe": "CEAF-e", "lea": "LEA", "conll": "CoNLL"}
_EPILOG = """\
examples:
  corefner evaluate corpus/stm/fold_0/test.spacy -o scores.json
  corefner evaluate dev.conllu --model general --errors errors.html"""


def add_parser(subparsers: "argparse._SubParsersAction") -> None:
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
        default="science",
        metavar="M",
        help="science (the default), general, an installed spaCy pipeline or a pipeline's folder",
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
    parser.add_argument(
        "--gpu-id",
        type=at_least(-1),
        default=-1,
        metavar="N",
        help="run on this GPU (default: -1, the CPU)",
    )
    parser.set_defaults(func=run, parser=parser)


def run(args: argparse.Namespace) -> int:
    outputs = [path for path in (args.output, args.errors) if path]
    if len({path.resolve() for path in outputs}) < len(outputs):
        args.parser.error("-o and --errors name the same file")
    check_model(args.model)
    for path in outputs:
        check_not_input(path, args.inputs)
    skipped = Skipped()
    corpus = " ".join(map(str, args.inputs))
    golds = list(read_inputs(args.inputs, skipped, args.format))
    if skipped.count and not golds:
        return 1
    if all(gold.ents is None and gold.clusters is None for gold in golds):
        raise CorefnerError(f"{corpus}: found no gold entities or clusters to score against")
    with ExitStack() as stack:
        temporary = {path: stack.enter_context(whole_file(path)) for path in outputs}
        if args.model == NO_MODEL:
            pairs = [(gold, gold) for gold in golds]
        else:
            pairs = _predict(_load(args.model, args.gpu_id), golds)
        scores = score_pairs(pairs)
        if not (scores["entities"] or scores["coreference"]):
            raise CorefnerError(f"{args.model}: predicts nothing that {corpus} is annotated with")
        if args.output:
            data = {**scores, "model": args.model, "skipped": skipped.count}
            temporary[args.output].write_text(json.dumps(data, indent=2) + "\n", "utf-8")
        if args.errors:
            page = error_page(pairs, f"Mistakes of {args.model} on {corpus}")
            temporary[args.errors].write_text(page, "utf-8")
    print(f"{args.model}, documents: {scores['documents']:,}{skipped.note}")
    for rows in _tables(scores):
        print(f"\n{_table(rows)}")
    _warn_of_labels(scores["entities"])
    return 1 if skipped.count else 0


def _load(model: str, gpu_id: int) -> "Language":
    if gpu_id >= 0:
        import spacy

        try:
            spacy.require_gpu(gpu_id)
        except (ValueError, RuntimeError) as error:
            raise CorefnerError(f"--gpu-id {gpu_id}: {error}") from error
    return load_model(model)


def _predict(nlp: "Language", golds: Sequence[Record]) -> list[tuple[Record, Record]]:
    from tqdm import tqdm

    from spacy_corefner.records.docs import doc_to_record, record_to_doc

    # The pipeline gets the text alone: the gold's tokens would give its boundaries away.
    bare = (record_to_doc(nlp, Record(gold.text, place=gold.place)) for gold in golds)
    docs = nlp.pipe(bare, batch_size=_BATCH)
    bar = tqdm(docs, "evaluating", len(golds), unit=" docs", leave=False, disable=None)
    pairs = [(gold, doc_to_record(doc)) for gold, doc in zip(golds, bar, strict=True)]
    for gold, predicted in pairs:
        if not gold.text:  # spaCy counts an empty Doc as tagged, even with no tagger
            predicted.ents = None
    return pairs


def _warn_of_labels(entities: dict[str, Any] | None) -> None:
    if not (entities and entities["gold"] and entities["predicted"]):
        return
    if not any(label["gold"] and label["predicted"] for label in entities["labels"].values()):
        tell("the model and the corpus share no entity label, so every entity counts as wrong")


def _tables(scores: dict[str, Any]) -> Iterator[list[list[str]]]:
    if entities := scores["entities"]:
        labelled = [("all", entities), *entities["labels"].items()]
        yield [
            [_heading("Entities", entities, scores), "P", "R", "F1", "gold"],
            *([label, *_prf(each), f"{each['gold']:,}"] for label, each in labelled),
        ]
        if entities["pairs"]:
            yield [
                ["Repeated entities", "tagged differently", "pairs"],
                ["all", _percent(entities["inconsistency"]), f"{entities['pairs']:,}"],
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
                [name, *(_percent(each[outcome]) for outcome in OUTCOMES), f"{each['count']:,}"]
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
                [name, f"{each['documents']:,}", *(_at(each, path) for path in paths.values())]
                for name, each in scores["domains"].items()
            ),
        ]


def _heading(task: str, part: dict[str, Any], scores: dict[str, Any]) -> str:
    scored, total = part["documents"], scores["documents"]
    return task if scored == total else f"{task} (in {scored:,} of {total:,})"


def _at(scores: Any, path: tuple[str, ...]) -> str:
    for key in path:
        scores = scores and scores[key]
    return _percent(scores)


def _prf(score: dict[str, float]) -> list[str]:
    return [_percent(score[key]) for key in ("precision", "recall", "fscore")]


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{100 * share:.1f}"


def _table(rows: list[list[str]]) -> str:
    from wasabi import table

    aligns: Any = ["l"] + ["r"] * (len(rows[0]) - 1)
    text = table(rows[1:], header=rows[0], divider=True, aligns=aligns, max_col=60)
    return text.strip("\n")
