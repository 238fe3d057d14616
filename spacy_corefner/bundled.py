"""The names of the weights that come with the package, and where they are."""

from pathlib import Path

from .errors import CorefnerError

BUNDLED = ("science", "general")
# The encoders that they have heads for. Saved pipelines name them, so neither may ever change.
SMALL, ROBERTA = "small", "FacebookAI/roberta-base"
DEFAULT_ENCODERS = {"science": SMALL, "general": ROBERTA}
FOLDER = Path(__file__).resolve().parent / "weights"
ENCODER_FOLDER = FOLDER / "encoder"


def check_bundled(name: str, what: str) -> str:
    """`what` is the argument or setting that gave the name."""
    if name not in BUNDLED:
        raise CorefnerError(f"{what} must be {' or '.join(BUNDLED)}, not {name!r}")
    return name
