"""The transformer on the CPU, in ONNX Runtime. Its graph is prepared once, and kept in a cache."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy
import torch
from filelock import FileLock

from ...errors import CorefnerError
from ...files.output import whole_file
from ..threads import available_threads, torch_threads
from .checkpoint import Checkpoint
from .onnx_graph import open_session
from .pieces import Splitter, Window, word_vectors

# Part of the prepared file's name: raise it when int8_graph.py writes something else.
_GRAPH_VERSION = 3
_SAMPLE = (
    "The cat sat on the mat, and then it left. "
    "We measured 3 samples of graphene (GO) in Oslo; she said no."
)


def cache_folder() -> Path:
    if folder := os.environ.get("COREFNER_CACHE"):
        return Path(folder)
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "spacy-corefner"


class Int8Backend:
    name = f"int8-{_GRAPH_VERSION}"

    def __init__(self, checkpoint: Checkpoint, layers: Sequence[int], splitter: Splitter) -> None:
        self.source = checkpoint, layers, splitter.marked(splitter.split(_SAMPLE))
        self.stem = "-".join([self.name, checkpoint.fingerprint, *map(str, layers)])
        # One session a process and thread count. A forked child must neither use nor free its
        # parent's, whose threads it does not have.
        self.sessions: dict[tuple[int, int], Any] = {}
        self._session()

    def _graph(self) -> str | bytes:
        """The cached file's path, or where no cache can be written, the graph itself."""
        if path := self._intact():
            return str(path)
        from .int8_graph import build_graph

        folder = cache_folder()
        with suppress(OSError, CorefnerError):
            folder.mkdir(parents=True, exist_ok=True)
            with FileLock(folder / f"{self.stem}.lock"):
                if not (path := self._intact()):
                    graph = build_graph(*self.source)
                    path = folder / f"{self.stem}.{crc32(graph):08x}.onnx"
                    with whole_file(path) as partial:
                        partial.write_bytes(graph)
                return str(path)
        return build_graph(*self.source)

    def _intact(self) -> Path | None:
        """A file's name has its checksum, so one that is cut or damaged is made again."""
        for path in cache_folder().glob(f"{self.stem}.*.onnx"):
            checksum = 0
            with suppress(OSError), path.open("rb") as file:
                while block := file.read(1 << 20):
                    checksum = crc32(block, checksum)
            if path.name == f"{self.stem}.{checksum:08x}.onnx":
                return path
        return None

    def _session(self) -> Any:
        key = os.getpid(), available_threads()
        if key not in self.sessions:
            self.sessions[key] = open_session(self._graph(), key[1])
        return self.sessions[key]

    def __call__(self, windows: Sequence[Window]) -> list[torch.Tensor]:
        """Each window's words, in half precision."""
        session, found = self._session(), []
        # One window a call: the quantisation's scale comes from the whole input.
        for window in windows:
            (states,) = session.run(None, {"ids": numpy.array([window.ids], dtype="int64")})
            with torch_threads(1):
                found.append(word_vectors([window], torch.from_numpy(states)).half())
        return found
