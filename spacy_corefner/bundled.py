"""The names of the weights that come with the package, and where they are."""

from pathlib import Path

from .errors import CorefnerError

BUNDLED = ("science", "general")
FOLDER = Path(__file__).resolve().parent / "weights"


def check_bundled(name: str, what: str) -> str:
    """`what` is the argument or setting that gave the name."""
    if name not in BUNDLED:
        raise CorefnerError(f"{what} must be {' or '.join(BUNDLED)}, not {name!r}")
    return name
