"""A pipeline's scores on an annotated corpus, with its files of scores and of mistakes."""

import json
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import CorefnerError, UsageError
from ..files.output import check_output, whole_file
from ..pages.mistakes import error_page
from ..readers import read_inputs
from ..records.record import Record
from ..scoring.evaluation import score_pairs
from .jobs import batch_size
from .messages import Messages, NothingToWrite
from .models import NO_MODEL, check_model, load_model, use_gpu
from .options import Options

if TYPE_CHECKING:
    from spacy.language import Language


def evaluate(
    inputs: Sequence[Path],
    model: str,
    options: Options,
    messages: Messages,
    output: Path | None,
    errors: Path | None,
) -> dict[str, Any]:
    if output and errors and output.resolve() == errors.resolve():
        raise UsageError("-o and --errors name the same file")
    check_model(model)
    outputs = {path: kind for path, kind in ((output, "scores"), (errors, "html")) if path}
    for path, kind in outputs.items():
        check_output(path, kind, inputs)
    corpus = " ".join(map(str, inputs))
    if not (golds := list(read_inputs(inputs, messages.skip, options.format))):
        raise NothingToWrite(corpus)
    if all(gold.ents is None and gold.clusters is None for gold in golds):
        raise CorefnerError(f"{corpus}: found no gold entities or clusters to score against")
    with ExitStack() as stack:
        temporary = {path: stack.enter_context(whole_file(path)) for path in outputs}
        if model == NO_MODEL:
            pairs = [(gold, gold) for gold in golds]
        else:
            use_gpu(options.gpu_id)
            pairs = _predict(
                load_model(model), golds, batch_size(options.gpu_id), messages.progress
            )
        scores = score_pairs(pairs)
        if not (scores["entities"] or scores["coreference"]):
            raise CorefnerError(f"{model}: predicts nothing that {corpus} is annotated with")
        if output:
            data = {**scores, "model": model, "skipped": len(messages.summary.skipped)}
            temporary[output].write_text(json.dumps(data, indent=2) + "\n", "utf-8")
        if errors:
            page = error_page(pairs, f"Mistakes of {model} on {corpus}")
            temporary[errors].write_text(page, "utf-8")
    if _share_no_label(scores["entities"]):
        messages.warn(
            "the model and the corpus share no entity label, so every entity counts as wrong"
        )
    return scores


def _predict(
    nlp: "Language", golds: Sequence[Record], size: int, progress: bool
) -> list[tuple[Record, Record]]:
    from tqdm import tqdm

    from ..records.docs import doc_to_record, record_to_doc

    # The pipeline gets the text alone: the gold's tokens would give its boundaries away.
    bare = (record_to_doc(nlp, Record(gold.text, place=gold.place)) for gold in golds)
    docs = nlp.pipe(bare, batch_size=size)
    bar = tqdm(
        docs,
        "evaluating",
        len(golds),
        unit=" docs",
        leave=False,
        disable=None if progress else True,
    )
    pairs = [(gold, doc_to_record(doc)) for gold, doc in zip(golds, bar, strict=True)]
    for gold, predicted in pairs:
        if not gold.text:  # spaCy counts an empty Doc as tagged, even with no tagger
            predicted.ents = None
    return pairs


def _share_no_label(entities: dict[str, Any] | None) -> bool:
    if not (entities and entities["gold"] and entities["predicted"]):
        return False
    return not any(label["gold"] and label["predicted"] for label in entities["labels"].values())
