"""The model of a run: what `--model` names or a user's `Language`, and how to tell it again."""

import json
from collections.abc import Iterable
from contextlib import suppress
from hashlib import file_digest, sha256
from importlib import metadata
from importlib.util import find_spec
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from .. import bundled
from ..bundled import BUNDLED, SMALL
from ..errors import CorefnerError, UsageError

if TYPE_CHECKING:
    from spacy.language import Language

# Takes the entities and clusters that the input already carries.
NO_MODEL = "none"
DEFAULT_MODEL = BUNDLED[0]
# The bundled pipelines, with their weights and their encoder.
NAMED = {**{name: (name, "auto") for name in BUNDLED}, "general-small": ("general", SMALL)}


class Model(NamedTuple):
    # What `load_model` takes, from any folder. It is empty for a pipeline that is only in memory.
    source: str
    name: str
    version: str
    # Differs between two trainings, whatever they are called.
    fingerprint: str
    nlp: "Language | None" = None

    @property
    def meta(self) -> dict[str, str]:
        return {"model": self.source, "model_name": self.name, "model_version": self.version}


def use_gpu(gpu_id: int) -> None:
    """Put the models that are loaded from now on onto this GPU. Below 0 is the CPU."""
    if gpu_id < 0:
        return
    import spacy
    import torch

    lacks = [] if torch.cuda.is_available() else ["NVIDIA's driver and a CUDA build of torch"]
    lacks += [] if find_spec("cupy") else ["CuPy (`pip install cupy-cuda12x`, for CUDA 12)"]
    if lacks:
        raise CorefnerError(
            f"--gpu-id {gpu_id}: no GPU can be used; install {', and '.join(lacks)}"
        )
    try:
        spacy.require_gpu(gpu_id)
    except (ValueError, RuntimeError) as error:
        raise CorefnerError(f"--gpu-id {gpu_id}: {' '.join(str(error).split())}") from error


def load_model(name: str) -> "Language":
    """Load a bundled pipeline, an installed spaCy package or a folder. `none` only tokenises."""
    check_model(name)
    import spacy

    if name == NO_MODEL:
        return spacy.blank("en")
    if name in NAMED:
        from ..pipeline.loading import load

        return load(NAMED[name][0], encoder=NAMED[name][1])
    try:
        return spacy.load(name if _is_package(name) else Path(name))
    except CorefnerError:
        raise
    except Exception as error:
        # Loading runs the pipeline's own code, so a damaged one can raise anything.
        cause = " ".join(str(error).split()) or type(error).__name__
        raise CorefnerError(f"{name}: cannot load this pipeline: {cause}") from error


def check_model(name: str) -> None:
    """Refuse a name that is no model, without loading anything."""
    if name == NO_MODEL or name in NAMED or _is_package(name):
        return
    if not Path(name).is_dir():
        raise CorefnerError(
            f"{name}: no such model; give {', '.join(NAMED)}, none, "
            "an installed spaCy pipeline or a pipeline's folder"
        )
    if not (Path(name) / "config.cfg").is_file():
        raise CorefnerError(f"{name}: not a spaCy pipeline's folder, as it has no config.cfg")


def identify_model(model: "str | PathLike[str] | Language") -> Model:
    """Tell a named model by its files, without loading it, and a `Language` by its weights."""
    if not isinstance(model, str | PathLike):
        return _identify_pipeline(model)
    name = model if isinstance(model, str) else fspath(Path(model).absolute())
    check_model(name)
    if name == NO_MODEL:
        return Model(name, name, "", name)
    if name in NAMED:
        version = metadata.version("spacy-corefner")
        return Model(name, name, version, _fingerprint(name, bundled_weights(NAMED[name][0])))
    try:
        folder = _package_folder(name) if _is_package(name) else Path(name)
        meta = json.loads((folder / "meta.json").read_bytes())
        called, version = f"{meta['lang']}_{meta['name']}", meta["version"]
        parts = ["config.cfg", "tokenizer", "vocab", *meta.get("components", meta["pipeline"])]
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise CorefnerError(f"{name}: cannot load this pipeline: bad meta.json: {error}") from error
    files = (file for part in parts for file in (folder / part, *(folder / part).rglob("*")))
    # A pipeline that is saved again also holds the strings that it has seen since.
    weights = (file for file in files if file.is_file() and file.name != "strings.json")
    source = name if _is_package(name) else str(folder.resolve())
    return Model(source, called, version, _fingerprint(f"{called} {version}", weights))


def bundled_weights(name: str) -> list[Path]:
    """The files that decide this name's annotations: its own folder's, and those of no name."""
    folders = (f for f in bundled.FOLDER.iterdir() if f.name == name or f.name not in BUNDLED)
    files = (file for folder in folders for file in (folder, *folder.rglob("*")) if file.is_file())
    # The collapser's weights leave the annotations as they are.
    return [f for f in files if f.suffix != ".md" and not f.name.startswith("concept_collapser")]


def _identify_pipeline(nlp: "Language") -> Model:
    """One that is still as it was loaded is the model that it was loaded from."""
    from spacy.language import Language

    if not isinstance(nlp, Language):
        raise UsageError(f"model must be a name, a folder or a Language, not {type(nlp).__name__}")
    state, name = _state(nlp), nlp.meta["name"]
    if source := str(nlp.path) if nlp.path else name if name in BUNDLED else None:
        with suppress(CorefnerError):
            if _state(load_model(source)) == state:
                return identify_model(source)._replace(nlp=nlp)
    return Model("", f"{nlp.lang}_{name}", nlp.meta["version"], state, nlp)


def _state(nlp: "Language") -> str:
    settings = [(name, nlp.get_pipe_config(name)) for name in nlp.pipe_names]
    digest = sha256(json.dumps(settings, sort_keys=True, default=str).encode())
    parts: list[Any] = [nlp.tokenizer, *(pipe for _, pipe in nlp.pipeline)]
    for part in parts:
        # A function has no state, and a component need not be able to save its own.
        with suppress(AttributeError, TypeError, ValueError, NotImplementedError):
            digest.update(part.to_bytes(exclude=["vocab"]))
    return digest.hexdigest()[:16]


def _fingerprint(name: str, files: Iterable[Path]) -> str:
    digest = sha256(name.encode())
    for path in sorted(files):
        with path.open("rb") as file:
            digest.update(file_digest(file, "sha256").digest())
    return digest.hexdigest()[:16]


def _package_folder(name: str) -> Path:
    spec = find_spec(name)
    root = Path(spec.origin if spec and spec.origin else name).parent
    return max(root.glob("*/config.cfg")).parent


def _is_package(name: str) -> bool:
    return name in metadata.entry_points(group="spacy_models").names
