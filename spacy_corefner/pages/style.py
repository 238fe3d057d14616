"""What the pages share: one base of styles, and one colour for each type."""

from importlib import resources
from zlib import crc32

# The bundled models' labels have hues that go well together.
_HUES = {
    **{"Material": 214, "Process": 27, "Method": 168, "Data": 295, "Other": 85},
    **{"PER": 200, "ORG": 40, "LOC": 130, "MISC": 330},
}


def hue(label: str) -> int:
    """It depends on nothing but the label, so a type has one colour on every page."""
    return _HUES.get(label, crc32(label.encode("utf-8", "replace")) % 360)


def stylesheet(name: str) -> str:
    return asset("base.css") + asset(name)


def asset(name: str) -> str:
    return (resources.files(__package__) / name).read_text("utf-8")
