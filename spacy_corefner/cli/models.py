"""What `--model` names."""

from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING

from spacy_corefner.errors import CorefnerError

if TYPE_CHECKING:
    from spacy.language import Language

# Takes the entities and clusters that the input already carries.
NO_MODEL = "none"
BUNDLED = ("science", "general")


def load_model(name: str) -> "Language":
    """Load a bundled pipeline, an installed spaCy package or a folder. `none` only tokenises."""
    check_model(name)
    import spacy

    if name == NO_MODEL:
        return spacy.blank("en")
    if name in BUNDLED:
        from spacy_corefner.pipeline.loading import load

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


def _is_package(name: str) -> bool:
    return name in metadata.entry_points(group="spacy_models").names
