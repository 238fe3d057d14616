"""What `--model` names."""

import json
from collections.abc import Iterable
from hashlib import file_digest, sha256
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..errors import CorefnerError

if TYPE_CHECKING:
    from spacy.language import Language

# Takes the entities and clusters that the input already carries.
NO_MODEL = "none"
BUNDLED = ("science", "general")


class Identity(NamedTuple):
    name: str
    version: str
    # Differs between two trainings, whatever they are called.
    fingerprint: str

    @property
    def meta(self) -> dict[str, str]:
        return {"model_name": self.name, "model_version": self.version}


def load_model(name: str) -> "Language":
    """Load a bundled pipeline, an installed spaCy package or a folder. `none` only tokenises."""
    check_model(name)
    import spacy

    if name == NO_MODEL:
        return spacy.blank("en")
    if name in BUNDLED:
        from ..pipeline.loading import load

        return load(name)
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
    if name == NO_MODEL or name in BUNDLED or _is_package(name):
        return
    if not Path(name).is_dir():
        raise CorefnerError(
            f"{name}: no such model; give science, general, none, "
            "an installed spaCy pipeline or a pipeline's folder"
        )
    if not (Path(name) / "config.cfg").is_file():
        raise CorefnerError(f"{name}: not a spaCy pipeline's folder, as it has no config.cfg")


def identify_model(name: str) -> Identity:
    """Tell a model by its files, without loading it."""
    check_model(name)
    if name == NO_MODEL:
        return Identity(name, "", name)
    if name in BUNDLED:
        # The collapser's weights are left out, as they leave the annotations as they are.
        weights = (Path(__file__).parents[1] / "weights" / name).glob("coref_*.safetensors")
        return Identity(name, metadata.version("spacy-corefner"), _fingerprint(name, weights))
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
    return Identity(called, version, _fingerprint(f"{called} {version}", weights))


def portable_name(name: str) -> str:
    """The name as a process in another folder needs it."""
    return name if name in (NO_MODEL, *BUNDLED) or _is_package(name) else str(Path(name).resolve())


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
