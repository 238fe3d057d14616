"""Entities, coreference and a concept graph for spaCy."""

import os
import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import CorefnerError

if TYPE_CHECKING:
    from .build.graph import Graph
    from .concepts.abbreviations import find_abbreviations
    from .coref.offsets import set_clusters
    from .coref.resolve import resolve_edits, resolve_text
    from .pipeline.loading import load

# Users run this on private texts. ONNX Runtime reads the variable only when it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

__all__ = [
    "CorefnerError",
    "Graph",
    "find_abbreviations",
    "load",
    "resolve_edits",
    "resolve_text",
    "set_clusters",
]

# spaCy takes seconds to import, and commands that only read a graph do without it.
_HOMES = {
    "Graph": ".build.graph",
    "find_abbreviations": ".concepts.abbreviations",
    "load": ".pipeline.loading",
    "resolve_edits": ".coref.resolve",
    "resolve_text": ".coref.resolve",
    "set_clusters": ".coref.offsets",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    if name != "Graph":
        import_module(".extensions", __name__)
    return getattr(import_module(_HOMES[name], __name__), name)


# Making any spaCy pipeline registers the `._` attributes too, through the factories' entry points.
if "spacy" in sys.modules:
    import_module(".extensions", __name__)
