"""Keeps the encoder's vectors through a training, so that each text is encoded once."""

import os
from pathlib import Path

import numpy

_MEMORY_BYTES = 2 << 30


class FeatureStore:
    """In a folder, which lasts from one training to the next, or else in memory up to a limit."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        self.memory: dict[str, numpy.ndarray] = {}
        self.size = 0
        if folder is not None:
            folder.mkdir(parents=True, exist_ok=True)

    def get(self, key: str) -> numpy.ndarray | None:
        if self.folder is None:
            return self.memory.get(key)
        path = self.folder / f"{key}.npy"
        return numpy.load(path) if path.is_file() else None

    def put(self, key: str, vectors: numpy.ndarray) -> None:
        if self.folder is None:
            if key not in self.memory and self.size < _MEMORY_BYTES:
                self.memory[key] = vectors
                self.size += vectors.nbytes
        elif not (path := self.folder / f"{key}.npy").is_file():
            partial = path.with_suffix(f".{os.getpid()}.npy")
            numpy.save(partial, vectors)
            partial.replace(path)
