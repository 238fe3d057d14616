"""Finds a transformer's files, in the package, in a folder or on the hub."""

import hashlib
import json
import os
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

from ...bundled import ENCODER_FOLDER, ROBERTA, SMALL
from ...errors import CorefnerError

_REVISIONS = {ROBERTA: "e2da8e2f811d1448a5b465c236feacd80ffbac7b"}
_WEIGHTS = ("model.safetensors", "pytorch_model.bin")
_SMALL_FILES = ["*.json", "*.txt", "*.model"]


@dataclass(frozen=True)
class Checkpoint:
    name: str
    folder: Path
    weights: Path

    @property
    def config(self) -> dict[str, Any]:
        return json.loads((self.folder / "config.json").read_text(encoding="utf8"))

    @property
    def fingerprint(self) -> str:
        """Changes when the weights do, without reading them all."""
        stat = self.weights.stat()
        identity = f"{self.weights.resolve()} {stat.st_size} {stat.st_mtime_ns}"
        return hashlib.sha256(identity.encode()).hexdigest()[:16]


def unpack(arrays: dict[str, Any], name: str) -> Any:
    """An array of the small encoder's file, where a matrix has 8 bits and a scale for each row."""
    scale = arrays.get(f"{name}.scale")
    return arrays[name] if scale is None else arrays[name] * scale


def find_checkpoint(name: str) -> Checkpoint:
    """The files of the model with this name or path. Only a first download uses the network."""
    if name == ROBERTA:
        name = os.environ.get("COREFNER_ENCODER") or name
    return _find(name)


@cache
def _find(name: str) -> Checkpoint:
    path = ENCODER_FOLDER if name == SMALL else Path(name).expanduser()
    if path.is_absolute() or path.is_dir() or name.startswith("."):
        if found := _in_folder(name, path):
            return found
        raise CorefnerError(
            f"{name}: not an encoder's folder, which has config.json and {' or '.join(_WEIGHTS)}"
        )
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    try:
        for revision in (_REVISIONS.get(name), None):
            config = try_to_load_from_cache(name, "config.json", revision=revision)
            if isinstance(config, str) and (found := _in_folder(name, Path(config).parent)):
                return found
        download = partial(snapshot_download, name, revision=_REVISIONS.get(name))
        # The weights come last, so that a folder which has them has everything.
        download(allow_patterns=_SMALL_FILES, ignore_patterns=["*/*"])
        for weights in _WEIGHTS:
            if found := _in_folder(name, Path(download(allow_patterns=[weights]))):
                return found
        cause = "it has no weights"
    except Exception as error:  # The hub's client has no one base class for its failures.
        cause = type(error).__name__
    setting = "COREFNER_ENCODER" if name == ROBERTA else "the component's model.encoder.name"
    raise CorefnerError(
        f"the encoder {name} is not in the Hugging Face cache and could not be downloaded "
        f"({cause}). Connect once, or copy the model's files to a folder and set {setting} to it"
    )


def _in_folder(name: str, folder: Path) -> Checkpoint | None:
    for weights in _WEIGHTS:
        if (folder / weights).is_file() and (folder / "config.json").is_file():
            return Checkpoint(name, folder, folder / weights)
    return None
