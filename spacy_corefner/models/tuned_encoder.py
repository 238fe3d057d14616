"""A transformer that learns, for a `tok2vec` component. It reads words as the frozen one does."""

import json
from collections.abc import Callable
from functools import cache, partial
from typing import TYPE_CHECKING, Any

import torch
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model, torch2xp, xp2torch
from thinc.types import Floats2d

from ..bundled import SMALL
from ..text.words import read_words
from .bridge import HeadShim, shim_of
from .encoder.layer import Settings, by_token, checked_layers
from .encoder.spelling import spell
from .threads import available_threads, torch_threads, within_share

if TYPE_CHECKING:
    from .encoder.pieces import Splitter


@registry.architectures("spacy_corefner.TunedEncoder.v1")
def build_tuned_encoder(
    name: str = SMALL, layers: list[int] | None = None, learn_rate_scale: float = 0.05
) -> Model[list[Doc], list[Floats2d]]:
    """`name` is only where training starts: a saved pipeline holds all of its encoder."""
    return Model(
        "tuned_encoder",
        forward,
        init=init,
        dims={"nO": None},
        shims=[HeadShim(_build, learn_rate_scale)],
        attrs={"start": Settings(name, checked_layers(layers))},
    )


def _build(config: str, tokenizer: str) -> torch.nn.Module:
    from transformers import AutoConfig, AutoModel

    model = AutoModel.from_config(AutoConfig.for_model(**json.loads(config)))
    # A corpus holds few of the pieces, and those must keep their place among the others.
    model.get_input_embeddings().requires_grad_(False)
    return model


@cache
def _splitter(config: str, tokenizer: str) -> "Splitter":
    from tokenizers import Tokenizer

    from .encoder.pieces import Splitter

    return Splitter(Tokenizer.from_str(tokenizer), json.loads(config))


def init(model: Model, X: Any = None, Y: Any = None) -> None:
    from .encoder.pieces import read_tokenizer
    from .encoder.torch_backend import read_model

    start = model.attrs["start"]
    pretrained = read_model(start.checkpoint, max(start.layers))
    parts = {
        "config": pretrained.config.to_json_string(),
        "tokenizer": read_tokenizer(start.checkpoint).to_str(),
    }
    shim_of(model).load(parts, pretrained.state_dict())
    model.set_dim("nO", pretrained.config.hidden_size, force=True)


@within_share()
def forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[Any], Callable]:
    from .encoder.torch_backend import run_model

    shim = shim_of(model)
    splitter, network = _splitter(**shim.cfg), shim.head.train(is_train)
    windows = [window for doc in docs for window in splitter.windows(spell(read_words(doc)))]
    threads = partial(torch_threads, available_threads() if is_train else 1)
    with torch.set_grad_enabled(is_train), threads():
        words = run_model(network, model.attrs["start"].layers, windows, torch.float)
        none = torch.empty(0, model.get_dim("nO"), device=network.device)
        rows = by_token(docs, torch.cat([none, *words]))

    def backprop(gradients: list[Floats2d]) -> list[Doc]:
        if windows:
            with threads():
                torch.autograd.backward(rows, [xp2torch(g, device=none.device) for g in gradients])
        return []

    return [model.ops.asarray(torch2xp(of_doc.detach())) for of_doc in rows], backprop
