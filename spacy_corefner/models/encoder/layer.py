"""The frozen encoder as a Thinc layer: one row a token, and no weights of its own."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy
import torch
from safetensors import safe_open
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model, get_torch_default_device
from thinc.types import Floats2d

from ...errors import CorefnerError
from ...text.words import read_words
from .checkpoint import DEFAULT, find_checkpoint
from .spelling import spell
from .store import FeatureStore

if TYPE_CHECKING:
    from .transformer import Transformer

DEFAULT_ENCODER = {"@architectures": "spacy_corefner.FrozenEncoder.v1"}
_NAME = "frozen_encoder"


@dataclass
class Settings:
    """Thinc saves no attribute of this type, so the config alone decides them."""

    name: str
    layers: tuple[int, ...]
    backend: str
    store: FeatureStore | None = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(replace(self, store=None))

    def load(self) -> "Transformer":
        from .transformer import load_transformer

        backend, device = self.backend, get_torch_default_device()
        if backend == "auto":
            backend = _checked(os.environ.get("COREFNER_BACKEND") or backend, "COREFNER_BACKEND")
        if backend == "auto":
            backend = "int8" if device.type == "cpu" else "float32"
        return load_transformer(find_checkpoint(self.name), self.layers, backend, device)


@registry.architectures("spacy_corefner.FrozenEncoder.v1")
def build_frozen_encoder(
    name: str = DEFAULT,
    layers: list[int] = [4, 6, 8],  # noqa: B006 - the config's default, never changed
    backend: str = "auto",
) -> Model[list[Doc], list[Floats2d]]:
    """Each word's mean over these layers of a transformer, on the hub or in a folder."""
    if not layers or min(layers) < 1:
        raise CorefnerError(f"the encoder's layers are counted from 1, so {layers} will not do")
    settings = Settings(name, tuple(layers), _checked(backend, "the encoder's backend"))
    return Model(_NAME, forward, init=init, dims={"nO": None}, attrs={"settings": settings})


def _checked(backend: str, what: str) -> str:
    if backend not in ("auto", "int8", "float32"):
        raise CorefnerError(f"{what} must be auto, int8 or float32, not {backend!r}")
    return backend


def init(model: Model, X: Any = None, Y: Any = None) -> None:
    model.set_dim("nO", model.attrs["settings"].load().width)


def forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[Floats2d], Callable]:
    """A word's vector stands in the row of its first token. Other rows are zero."""
    settings = model.attrs["settings"]
    words = [read_words(doc) for doc in docs]
    outputs = []
    encoded = settings.load().encode(docs, [spell(of_doc) for of_doc in words], settings.store)
    for doc, of_doc, vectors in zip(docs, words, encoded, strict=True):
        rows = numpy.zeros((len(doc), vectors.shape[1]), dtype="float32")
        rows[[word.start for word in of_doc]] = vectors
        outputs.append(model.ops.asarray2f(rows))  # type: ignore[arg-type]
    return outputs, _no_gradient


def _no_gradient(d_outputs: list[Floats2d]) -> list[Doc]:
    return []


def is_frozen(encoder: Model) -> bool:
    return encoder.name == _NAME


def keep_features(models: list[Model], folder: str | None) -> None:
    """From now on, have the frozen encoders in these models encode each text only once."""
    store = FeatureStore(None if folder is None else Path(folder))
    for model in models:
        for layer in filter(is_frozen, model.walk()):
            layer.attrs["settings"].store = store


def lend_attention(encoder: Model, heads: dict[int, list[int]]) -> dict[str, torch.Tensor]:
    """The `weight` and `bias` of these heads' queries and then of their keys, if the encoder has
    the shape of roberta-base."""
    checkpoint = find_checkpoint(encoder.attrs["settings"].name)
    shape = [checkpoint.config.get(k) for k in ("model_type", "num_hidden_layers", "hidden_size")]
    if shape != ["roberta", 12, 768] or checkpoint.weights.suffix != ".safetensors":
        return {}
    with safe_open(checkpoint.weights, "pt") as file:
        names = {name.removeprefix("roberta."): name for name in file.keys()}  # noqa: SIM118

        def rows(side: str, part: str, layer: int) -> torch.Tensor:
            whole = file.get_tensor(names[f"encoder.layer.{layer}.attention.self.{side}.{part}"])
            return whole.unflatten(0, (12, -1))[heads[layer]].flatten(0, 1)

        return {
            part: torch.cat([rows(side, part, i) for side in ("query", "key") for i in heads])
            for part in ("weight", "bias")
        }
