"""The frozen encoder as a Thinc layer: one row a token, and no weights of its own."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy
import torch
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model, get_torch_default_device, torch2xp
from thinc.types import Floats2d

from ...bundled import ROBERTA, SMALL
from ...errors import CorefnerError
from ...text.words import read_words
from ..threads import within_share
from .checkpoint import Checkpoint, find_checkpoint
from .store import FeatureStore

if TYPE_CHECKING:
    from .transformer import Transformer

DEFAULT_ENCODER = {"@architectures": "spacy_corefner.FrozenEncoder.v1"}
AUTO = "auto"
_NAME = "frozen_encoder"


@dataclass
class Settings:
    """Thinc saves no attribute of this type, so the config and the component decide them."""

    given_name: str
    given_layers: tuple[int, ...] | None = None
    backend: str = AUTO
    store: FeatureStore | None = None
    # The encoder that the component's weights were trained on, which `auto` stands for.
    wanted: str = ROBERTA

    def __getstate__(self) -> dict[str, Any]:
        return vars(replace(self, store=None))

    @property
    def name(self) -> str:
        if self.given_name != AUTO:
            return self.given_name
        # A config that gives only layers means those of roberta-base.
        return self.wanted if self.given_layers is None else ROBERTA

    @property
    def layers(self) -> tuple[int, ...]:
        return self.given_layers or ((5,) if self.name == SMALL else (4, 6, 8))

    @property
    def checkpoint(self) -> Checkpoint:
        return find_checkpoint(self.name)

    def load(self) -> "Transformer":
        from .transformer import load_transformer

        backend, device = self.backend, get_torch_default_device()
        if backend == AUTO:
            backend = _checked(os.environ.get("COREFNER_BACKEND") or backend, "COREFNER_BACKEND")
        if backend == AUTO:
            backend = "int8" if device.type == "cpu" else "float32"
        return load_transformer(self.checkpoint, self.layers, backend, device)

    @property
    def int8_heads(self) -> bool:
        """Whether the heads on it run in 8 bits too. On a larger encoder their time is little."""
        return self.name == SMALL and self.load().backend.name.startswith("int8")

    def encode(self, docs: Sequence[Doc]) -> list[torch.Tensor]:
        """For each Doc, (words, width) in half precision, on the device."""
        return self.load().encode(docs, self.store)


@registry.architectures("spacy_corefner.FrozenEncoder.v1")
def build_frozen_encoder(
    name: str = AUTO, layers: list[int] | None = None, backend: str = AUTO
) -> Model[list[Doc], list[Floats2d]]:
    """Each word's mean over these layers of a transformer: ours, the hub's or a folder's."""
    settings = Settings(name, checked_layers(layers), _checked(backend, "the encoder's backend"))
    return Model(_NAME, forward, init=init, dims={"nO": None}, attrs={"settings": settings})


def checked_layers(layers: list[int] | None) -> tuple[int, ...] | None:
    if layers is not None and min(layers, default=0) < 1:
        raise CorefnerError(f"the encoder's layers are counted from 1, so {layers} will not do")
    return None if layers is None else tuple(layers)


def _checked(backend: str, what: str) -> str:
    if backend not in (AUTO, "int8", "float32"):
        raise CorefnerError(f"{what} must be auto, int8 or float32, not {backend!r}")
    return backend


def init(model: Model, X: Any = None, Y: Any = None) -> None:
    model.set_dim("nO", model.attrs["settings"].load().width, force=True)


@within_share()
def forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[Any], Callable]:
    encoded = model.attrs["settings"].encode(docs)
    rows = by_token(docs, torch.cat(encoded).float()) if docs else []
    return [model.ops.asarray(torch2xp(of_doc)) for of_doc in rows], lambda _: []


def by_token(docs: Sequence[Doc], vectors: torch.Tensor) -> tuple[torch.Tensor, ...]:
    """Each Doc's rows, where a word's vector stands in that of its first token. Others are zero."""
    places: list[int] = []
    tokens = 0
    for doc in docs:
        places += [tokens + word.start for word in read_words(doc)]
        tokens += len(doc)
    index = torch.from_numpy(numpy.array(places, dtype="int64")).to(vectors.device)
    rows = vectors.new_zeros(tokens, vectors.shape[1]).index_copy_(0, index, vectors)
    return rows.split([len(doc) for doc in docs])


def is_frozen(encoder: Model) -> bool:
    return encoder.name == _NAME


def settings_of(model: Model) -> Settings | None:
    """Those of the frozen encoder under a head, if it has one."""
    return model.get_ref("encoder").attrs.get("settings")


def keep_features(models: list[Model], folder: str | None) -> None:
    """From now on, have the frozen encoders in these models encode each text only once."""
    store = FeatureStore(None if folder is None else Path(folder))
    for model in models:
        for layer in filter(is_frozen, model.walk()):
            layer.attrs["settings"].store = store
