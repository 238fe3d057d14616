"""The heads that come with the package: one half-precision safetensors file each."""

import json
from pathlib import Path
from typing import Any

from safetensors import safe_open
from safetensors.torch import load_file, save
from thinc.api import Model

from ..errors import CorefnerError
from .bridge import shim_of
from .encoder import is_frozen

FOLDER = Path(__file__).resolve().parents[1] / "weights"


def bundled_names(factory: str) -> list[str]:
    return sorted(path.parent.name for path in FOLDER.glob(f"*/{factory}.safetensors"))


def bundled_file(name: str, factory: str) -> Path:
    if name not in (names := bundled_names(factory)):
        raise CorefnerError(f"{factory} has no bundled weights {name!r}, only {', '.join(names)}")
    return FOLDER / name / f"{factory}.safetensors"


def read_facts(path: Path) -> dict[str, Any]:
    """The head's `sizes`, the encoder `layers` that it was trained on, and its pipe's `cfg`."""
    with safe_open(path, "pt") as file:
        return json.loads(file.metadata()["facts"])


def read_head(model: Model, path: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    """The file's facts and weights, if they suit the model's encoder."""
    facts, encoder = read_facts(path), model.get_ref("encoder")
    if not is_frozen(encoder) or list(encoder.attrs["settings"].layers) != facts["layers"]:
        raise CorefnerError(
            f"the bundled {path.parent.name} weights need the default encoder; "
            "with another, train the component or load a trained one"
        )
    return facts, load_file(path)


def save_head(model: Model, cfg: dict[str, Any], path: Path) -> None:
    shim = shim_of(model)
    layers = model.get_ref("encoder").attrs["settings"].layers
    facts = json.dumps({"sizes": shim.cfg, "layers": layers, "cfg": cfg})
    weights = {name: value.cpu().half() for name, value in shim.head.state_dict().items()}
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(save(weights, metadata={"facts": facts}))
