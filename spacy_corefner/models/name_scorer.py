"""The network that scores two names, and the word pieces that it takes from an encoder."""

import json
import re

import numpy as np
from spacy.util import registry
from thinc.api import Dropout, Linear, Model, Relu, chain, zero_init
from thinc.types import Floats2d

from ..errors import CorefnerError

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
    hidden, output = Relu(width), Linear(1, width, init_W=zero_init)
    model: Model = chain(hidden, Dropout(dropout), output)
    model.set_ref("hidden", hidden)
    model.set_ref("output", output)
    model.attrs["vector_width"] = vector_width
    return model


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
