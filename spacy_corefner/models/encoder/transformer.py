"""One loaded transformer a process, which runs once a Doc however many components ask."""

import hashlib
import warnings
from collections.abc import Sequence
from functools import cache
from weakref import WeakKeyDictionary

import numpy
import torch
from spacy.tokens import Doc

from ...errors import CorefnerError
from .backends import Int8Backend, TorchBackend
from .checkpoint import Checkpoint
from .pieces import Splitter, word_vectors
from .store import FeatureStore

# Vectors wait this many bytes for the next component, on top of the latest batch's.
_RECENT_BYTES = 128 << 20
_RECENT_DOCS = 1024


class Transformer:
    def __init__(
        self, checkpoint: Checkpoint, layers: tuple[int, ...], backend: str, device: torch.device
    ) -> None:
        config = checkpoint.config
        if max(layers) > (depth := config.get("num_hidden_layers", max(layers))):
            raise CorefnerError(f"{checkpoint.name} has {depth} layers, not {max(layers)}")
        self.width: int = config.get("hidden_size") or config["dim"]
        self.splitter = Splitter(checkpoint)
        self.backend = self._open(checkpoint, layers, backend, device)
        self.identity = f"{checkpoint.fingerprint} {layers} {self.backend.name}"
        # An entry goes when its Doc does.
        self.recent: WeakKeyDictionary[Doc, tuple[str, numpy.ndarray]] = WeakKeyDictionary()

    def _open(
        self, checkpoint: Checkpoint, layers: tuple[int, ...], backend: str, device: torch.device
    ) -> Int8Backend | TorchBackend:
        if backend == "int8":
            try:
                return Int8Backend(checkpoint, layers, self.splitter)
            except Exception as error:  # Whatever the cause, the slower way gives an answer.
                cause = " ".join(str(error).split())
                warnings.warn(
                    f"The int8 encoder could not be prepared for {checkpoint.name} ({cause}). "
                    "Using float32, which is slower.",
                    stacklevel=1,
                )
        return TorchBackend(checkpoint, layers, device)

    def encode(
        self, docs: Sequence[Doc], words: Sequence[Sequence[str]], store: FeatureStore | None
    ) -> list[numpy.ndarray]:
        """For each Doc, (words, width) in half precision."""
        keys = [self._key(of_doc) for of_doc in words]
        found: dict[str, numpy.ndarray] = {}
        for doc, key in zip(docs, keys, strict=True):
            entry = self.recent.pop(doc, None)
            if entry is not None and entry[0] == key:
                found[key] = entry[1]
            elif store is not None and (vectors := store.get(key)) is not None:
                found[key] = vectors
        self._forget_oldest()
        missing = {key: of_doc for key, of_doc in zip(keys, words, strict=True) if key not in found}
        found.update(zip(missing, self._run(list(missing.values())), strict=True))
        for doc, key in zip(docs, keys, strict=True):
            self.recent[doc] = key, found[key]
            if store is not None:
                store.put(key, found[key])
        return [found[key] for key in keys]

    def _key(self, words: Sequence[str]) -> str:
        text = "\0".join(words)
        return hashlib.sha256(f"{self.identity}\0{text}".encode()).hexdigest()[:32]

    def _forget_oldest(self) -> None:
        size = 0
        for doc, (_, vectors) in reversed(list(self.recent.items())):
            size += max(vectors.nbytes, _RECENT_BYTES // _RECENT_DOCS)
            if size > _RECENT_BYTES:
                del self.recent[doc]

    def _run(self, words: Sequence[Sequence[str]]) -> list[numpy.ndarray]:
        results = [numpy.empty((len(of_doc), self.width), dtype="float16") for of_doc in words]
        windows, targets = [], []
        for of_doc, rest in zip(words, results, strict=True):
            for window in self.splitter.windows(of_doc):
                target, rest = numpy.split(rest, [len(window.sizes)])
                windows.append(window)
                targets.append(target)
        for i, states in self.backend([window.ids for window in windows]):
            targets[i][:] = word_vectors(windows[i], states)
        return results


load_transformer = cache(Transformer)
