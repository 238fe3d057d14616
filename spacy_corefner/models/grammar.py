"""The grammar model, which reads a Doc once for all that comes after it."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise

import torch
from safetensors.torch import load_file
from spacy.tokens import Doc

from ..bundled import ENCODER_FOLDER, SMALL
from ..nn.grammar import GrammarReader, Readouts
from ..text.grammar import GRAMMAR_KEY, Parsed
from ..text.heads import HIGHEST
from ..text.reading import Reading
from ..text.tags import TAGS
from ..text.words import LINE, PARAGRAPH, RUNS_ON, STOP, Word
from .batching import batch_words, in_batches
from .encoder.layer import Settings
from .int8_head import in_int8
from .threads import torch_threads, within_share
from .word_forms import word_forms

FILE = ENCODER_FOLDER / "grammar.safetensors"
WIDTH = 160
_PASSAGE = 1200  # words
# The log odds that a new sentence needs. A line break that no wrap explains is strong evidence,
# and the encoder does not see it.
_NEEDED = {RUNS_ON: float("inf"), STOP: 0.0, LINE: -9.0, PARAGRAPH: float("-inf")}


@within_share()
def read_docs(docs: Iterable[Doc], like: Settings | None = None) -> list[Reading]:
    """Their readings, with a grammar for those that lack one. `like` is a component's encoder,
    whose backend and kept vectors the small encoder then shares."""
    readings = [Reading(doc) for doc in docs]
    if unread := [
        reading for reading in readings if reading.plain_words and not reading.has_grammar
    ]:
        small = Settings(SMALL, None, like.backend, like.store) if like else Settings(SMALL)
        vectors = small.encode([reading.doc for reading in unread])
        device = vectors[0].device
        parse(_model(device, small.int8_heads and not batch_words(device)), unread, vectors)
    return readings


def read_aside(doc: Doc) -> Reading:
    """The same, for a function that leaves its Doc as it is."""
    before = doc.user_data.get(GRAMMAR_KEY)
    (reading,) = read_docs([doc])
    reading.tags  # noqa: B018 (a reading keeps what it has worked out)
    if before is None:
        doc.user_data.pop(GRAMMAR_KEY, None)
    return reading


def parse(model: torch.nn.Module, readings: list[Reading], vectors: list[torch.Tensor]) -> None:
    found: list[list[Parsed]] = [[] for _ in readings]
    passages = [(i, run) for i, r in enumerate(readings) for run in cut(r.plain_words)]
    done = {}
    with torch.inference_mode(), torch_threads(1):
        for batch in in_batches(passages, lambda p: p[1].stop - p[1].start, vectors[0].device):
            words = [readings[i].plain_words[run] for i, run in batch]
            readouts = model([vectors[i][run] for i, run in batch], list(map(word_forms, words)))
            parsed = _decoded(readouts, (word for of_run in words for word in of_run))
            for (i, run), of_run in zip(batch, words, strict=True):
                done[i, run.start] = [next(parsed) for _ in of_run]
    for i, run in passages:
        found[i] += done[i, run.start]
    for reading, of_reading in zip(readings, found, strict=True):
        reading.set_grammar(of_reading)


def cut(words: list[Word]) -> Iterator[slice]:
    """Passages of about `_PASSAGE` words, which start where the rule starts a sentence."""
    edges = [0]
    for i in range(_PASSAGE, len(words)):
        if i - edges[-1] >= _PASSAGE and words[i].sentence != words[i - 1].sentence:
            edges.append(i)
    return (slice(*pair) for pair in pairwise([*edges, len(words)]))


def _decoded(readouts: Readouts, words: Iterable[Word]) -> Iterator[Parsed]:
    heights = (readouts.heights * 3 + HIGHEST / 2).round().clamp(0, HIGHEST).long()
    columns = (readouts.tags.argmax(1).tolist(), readouts.opens.tolist(), heights.tolist())
    for word, tag, odds, height in zip(words, *columns, strict=True):
        yield Parsed(odds > _NEEDED[word.gap], TAGS[tag], height)


@cache
def _model(device: torch.device, int8: bool) -> torch.nn.Module:
    weights = load_file(FILE)
    # Making the layers draws random numbers, which must not steer a training that is under way.
    with torch.random.fork_rng([]):
        model = GrammarReader(len(weights["reader.mean"]), WIDTH, len(TAGS))
    model.load_state_dict(weights)
    return in_int8(model) if int8 else model.to(device).eval()
