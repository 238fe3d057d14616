"""The network that scores two names as a Thinc model, and the word pieces that it reads."""

import json
import re
from collections.abc import Callable
from typing import Any

import numpy as np
from spacy.util import registry
from thinc.api import Model, glorot_uniform_init
from thinc.types import Floats2d

from ..errors import CorefnerError
from ..merging.network import WEIGHTS, log_odds

_PIECE = re.compile(r" ?[a-z]+| ?\d")


@registry.architectures("spacy_corefner.NameScorer.v1")
def build_name_scorer(
    width: int = 32, vector_width: int = 32, dropout: float = 0.1
) -> Model[Floats2d, Floats2d]:
    """From a pair's features to the log odds that it is one concept. Untrained, it says even."""
    if width < 1 or vector_width < 1 or not 0 <= dropout < 1:
        raise CorefnerError(
            "NameScorer: the widths must be positive, and dropout from 0 to below 1"
        )
    attrs = {"width": width, "vector_width": vector_width, "dropout": dropout}
    return Model("name_scorer", forward, init=init, params=dict.fromkeys(WEIGHTS), attrs=attrs)


def init(model: Model, X: Floats2d, Y: Any = None) -> None:
    ops, width = model.ops, model.attrs["width"]
    model.set_param("hidden.W", glorot_uniform_init(ops, (width, X.shape[1])))
    model.set_param("hidden.b", ops.alloc1f(width))
    model.set_param("output.W", ops.alloc2f(1, width))
    model.set_param("output.b", ops.alloc1f(1))


def forward(model: Model, features: Floats2d, is_train: bool) -> tuple[Floats2d, Callable]:
    ops: Any = model.ops
    dropout = model.attrs["dropout"] if is_train else 0
    mask = ops.get_dropout_mask((len(features), model.attrs["width"]), dropout)
    output, backward = log_odds(get_weights(model), ops.to_numpy(features), ops.to_numpy(mask))

    def backprop(d_output: Floats2d) -> Floats2d:
        d_features, gradients = backward(ops.to_numpy(d_output))
        for name, gradient in gradients.items():
            model.inc_grad(name, ops.asarray_f(gradient))
        return ops.asarray2f(d_features)

    return ops.asarray2f(output), backprop


def get_weights(model: Model) -> dict[str, np.ndarray]:
    return {name: model.ops.to_numpy(model.get_param(name)) for name in WEIGHTS}


def read_piece_vectors(encoder: str, width: int) -> tuple[list[str], np.ndarray]:
    """The input embeddings of an encoder's lower-case pieces, on their principal components."""
    from safetensors import safe_open

    from .encoder.checkpoint import find_checkpoint

    checkpoint = find_checkpoint(encoder)
    vocabulary = checkpoint.folder / "tokenizer.json"
    if checkpoint.weights.suffix != ".safetensors" or not vocabulary.is_file():
        raise CorefnerError(f"{encoder}: word vectors need model.safetensors and tokenizer.json")
    ids = dict(json.loads(vocabulary.read_text("utf8"))["model"]["vocab"])
    rows = {piece.replace("Ġ", " "): row for piece, row in ids.items()}
    pieces = sorted(filter(_PIECE.fullmatch, rows))
    with safe_open(checkpoint.weights, "np") as file:
        names = [name for name in list(file.keys()) if name.endswith("word_embeddings.weight")]
        if not names or not any(piece.startswith(" ") for piece in pieces):
            raise CorefnerError(f"{encoder}: word vectors need an encoder of RoBERTa's kind")
        table = file.get_tensor(names[0])[[rows[piece] for piece in pieces]].astype(np.float32)
    table -= table.mean(axis=0)
    axes = np.linalg.eigh(table.T @ table)[1][:, ::-1][:, :width]
    table = table @ axes
    return pieces, table / table.std(axis=0)
