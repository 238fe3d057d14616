"""Keeps the encoder's vectors through a training, so that each text is encoded once."""

from contextlib import suppress
from pathlib import Path

import numpy
import torch

from ...errors import CorefnerError
from ...files.output import whole_file

_MEMORY_BYTES = 2 << 30


class FeatureStore:
    """On their device up to a limit, and in any folder, which lasts to the next training."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        self.memory: dict[str, torch.Tensor] = {}
        self.size = 0
        if folder is not None:
            folder.mkdir(parents=True, exist_ok=True)

    def get(self, key: str, device: torch.device) -> torch.Tensor | None:
        if key in self.memory or self.folder is None:
            return self.memory.get(key)
        path = self.folder / key[:2] / f"{key}.npy"
        return torch.from_numpy(numpy.load(path)).to(device) if path.is_file() else None

    def put(self, key: str, vectors: torch.Tensor) -> None:
        if key in self.memory:
            return
        if self.size < _MEMORY_BYTES:
            self.memory[key] = vectors
            self.size += vectors.nbytes
        if self.folder is not None and not (path := self.folder / key[:2] / f"{key}.npy").is_file():
            # Another training may be writing the same vectors.
            with suppress(CorefnerError), whole_file(path) as partial:
                numpy.save(partial, vectors.cpu().numpy())
