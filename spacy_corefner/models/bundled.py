"""The heads that come with the package: a half-precision safetensors file for each encoder."""

import json
from pathlib import Path
from typing import Any

from safetensors import safe_open
from safetensors.torch import load_file, save
from thinc.api import Model

from ..bundled import FOLDER, ROBERTA, SMALL
from ..errors import CorefnerError
from .bridge import shim_of
from .encoder import settings_of


def bundled_file(name: str, factory: str, encoder: str) -> Path:
    """Any encoder but ours is taken for a copy of roberta-base."""
    folder = SMALL if encoder == SMALL else ROBERTA.rpartition("/")[2]
    return FOLDER / name / folder / f"{factory}.safetensors"


def read_facts(path: Path) -> dict[str, Any]:
    """The head's `sizes`, the encoder `layers` that it was trained on, and its pipe's `cfg`, which
    names that encoder."""
    with safe_open(path, "pt") as file:
        return json.loads(file.metadata()["facts"])


def read_head(
    model: Model, name: str, factory: str, to_train: bool = False
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The facts and weights that suit the model's encoder. A head that is going to be trained may
    have any encoder of their width."""
    settings = settings_of(model)
    for encoder in [settings.name] if settings else [SMALL, ROBERTA] * to_train:
        facts = read_facts(path := bundled_file(name, factory, encoder))
        if settings:
            fits = list(settings.layers) == facts["layers"]
        else:
            fits = model.get_ref("encoder").maybe_get_dim("nO") == facts["sizes"]["input_width"]
        if fits:
            return facts, load_file(path)
    raise CorefnerError(
        f"the bundled {name} weights need the default encoder, {SMALL} or {ROBERTA} with its "
        "default layers; with another, train the component or load a trained one"
    )


def save_head(model: Model, cfg: dict[str, Any], name: str, factory: str) -> None:
    shim, settings = shim_of(model), settings_of(model)
    assert settings is not None
    facts = json.dumps({"sizes": shim.cfg, "layers": settings.layers, "cfg": cfg})
    weights = {key: value.cpu().half() for key, value in shim.head.state_dict().items()}
    path = bundled_file(name, factory, settings.name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(save(weights, metadata={"facts": facts}))
