"""Dai et al.'s word representation: a character CNN, word vectors, part of speech and capitals."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any
from zlib import crc32

import numpy
from spacy.tokens import Doc
from spacy.util import registry
from thinc import api
from thinc.api import Model
from thinc.types import Floats2d, Ragged

from ..errors import CorefnerError
from ..text.reading import Reading

_CHARACTERS = 512
_LONGEST = 40


@registry.architectures("spacy_corefner.CharWordEncoder.v1")
def build_char_word_encoder(
    char_width: int = 30,
    char_filters: int = 50,
    word_width: int = 100,
    pos_width: int = 15,
    capitals_width: int = 5,
    grammar_width: int = 0,
    learnt_words: int = 0,
) -> Model[list[Doc], list[Floats2d]]:
    """The sizes are the paper's, and 0 leaves a part out.

    The vocabulary's vectors, of any width, are projected to `word_width`. The part of speech is
    `token.tag`, which an earlier component must set. docs/components.md explains the rest.
    """
    parts: list[Any] = []
    # With Thinc's narrow start, the word vectors drown the other parts.
    wide = partial(api.uniform_init, lo=-1, hi=1)
    if char_width and char_filters:
        convolve: list[Any] = [
            api.with_array(api.Embed(char_width, _CHARACTERS, column=0, initializer=wide)),
            api.expand_window(window_size=1),
            api.with_array(api.Linear(char_filters, 3 * char_width)),
        ]
        parts.append(api.chain(_read(_characters), *convolve, api.reduce_max()))
    if word_width:
        words: Model = api.chain(_read(_vectors), api.Linear(word_width))
        if learnt_words:
            table: Model = api.HashEmbed(
                word_width, learnt_words, seed=2, initializer=api.zero_init
            )
            words = api.add(words, api.chain(_read(_lower_case), table))
        parts.append(words)
    if pos_width:
        parts.append(api.chain(_read(_tags), api.HashEmbed(pos_width, 256, seed=1)))
    if capitals_width:
        parts.append(api.chain(_read(_capitals), api.Embed(capitals_width, 4, initializer=wide)))
    if grammar_width:
        parts.append(api.chain(_read(_read_tags), api.HashEmbed(grammar_width, 256, seed=3)))
        parts.append(api.chain(_read(_starts), api.Embed(grammar_width, 2, initializer=wide)))
    if not parts:
        raise CorefnerError("CharWordEncoder needs one part whose width is not 0")
    return Model("char_word_encoder", forward, init=init, layers=[api.concatenate(*parts)])


def init(model: Model, X: list[Doc], Y: Any = None) -> None:
    model.layers[0].initialize(X=X)


def forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[Floats2d], Callable]:
    # One token more, so that no layer meets an empty array.
    rows, backprop = model.layers[0]([*docs, Doc(docs[0].vocab, ["."], tags=["."])], is_train)
    *outputs, extra = model.ops.unflatten(rows, model.ops.asarray1i([*map(len, docs), 1]))

    def backprop_docs(gradients: list[Floats2d]) -> list[Doc]:
        backprop(model.ops.flatten([*gradients, extra * 0]))
        return []

    return outputs, backprop_docs


def _read(feature: Callable[[list[Doc]], Any]) -> Model:
    return Model(feature.__name__, _read_forward, attrs={"feature": feature})


def _read_forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[Any, Callable]:
    found = model.attrs["feature"](docs)
    move: Callable = model.ops.asarray
    return Ragged(*map(move, found)) if isinstance(found, tuple) else move(found), lambda _: []


def with_zeros(word: str) -> str:
    """As in the paper, every digit is read as 0."""
    return re.sub(r"\d", "0", word)


def _characters(docs: list[Doc]) -> tuple[numpy.ndarray, numpy.ndarray]:
    words = [with_zeros(token.text[:_LONGEST]) for doc in docs for token in doc]
    codes = numpy.fromiter(map(ord, "".join(words)), dtype="int32") % _CHARACTERS
    return codes[:, None], numpy.array([len(word) for word in words], dtype="int32")


def _vectors(docs: list[Doc]) -> numpy.ndarray:
    vectors = docs[0].vocab.vectors
    if not vectors.size or vectors.mode != "default":
        raise CorefnerError(
            "CharWordEncoder needs a table of word vectors: set paths.vectors, or word_width = 0"
        )
    words = [with_zeros(token.text) for doc in docs for token in doc]
    exact, lower = (
        numpy.array(vectors.find(keys=w).tolist()) for w in (words, map(str.lower, words))
    )
    rows = numpy.where(exact >= 0, exact, lower)
    found = vectors.data[rows]
    found[(rows < 0).nonzero()] = 0
    return found


def _tags(docs: list[Doc]) -> numpy.ndarray:
    return numpy.concatenate([doc.to_array("TAG") for doc in docs])


def _lower_case(docs: list[Doc]) -> numpy.ndarray:
    return _hashes(with_zeros(token.lower_) for doc in docs for token in doc)


def _read_tags(docs: list[Doc]) -> numpy.ndarray:
    readings = map(Reading, docs)
    return _hashes(reading.tag_at(i) for reading in readings for i in range(len(reading.doc)))


def _hashes(texts: Iterable[str]) -> numpy.ndarray:
    return numpy.fromiter((crc32(text.encode()) for text in texts), dtype="uint64")


def _starts(docs: list[Doc]) -> numpy.ndarray:
    starts = [numpy.zeros(len(doc), dtype="int32") for doc in docs]
    for marks, reading in zip(starts, map(Reading, docs), strict=True):
        marks[reading.first_tokens] = reading.opens
    return numpy.concatenate(starts)


def _capitals(docs: list[Doc]) -> numpy.ndarray:
    kinds = [
        2 * token.text[0].isupper() + token.text[1:].isupper() for doc in docs for token in doc
    ]
    return numpy.array(kinds, dtype="int32")
