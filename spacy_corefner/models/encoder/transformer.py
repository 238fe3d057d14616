"""One loaded transformer a process, which runs once a Doc however many components ask."""

import hashlib
import warnings
from collections.abc import Sequence
from functools import cache
from weakref import WeakKeyDictionary

import torch
from spacy.tokens import Doc

from ...errors import CorefnerError
from ...text.words import Word, read_words
from .checkpoint import Checkpoint
from .int8_backend import Int8Backend
from .pieces import Splitter, read_tokenizer
from .spelling import spell
from .store import FeatureStore
from .torch_backend import TorchBackend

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
        self.device, self.splitter = device, Splitter(read_tokenizer(checkpoint), config)
        self.backend = self._open(checkpoint, layers, backend)
        self.identity = (
            f"{checkpoint.fingerprint} {layers} {self.backend.name} {self.splitter.lead}"
        )
        # An entry goes when its Doc does.
        self.recent: WeakKeyDictionary[Doc, tuple[list[Word], torch.Tensor]] = WeakKeyDictionary()

    def _open(
        self, checkpoint: Checkpoint, layers: tuple[int, ...], backend: str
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
        return TorchBackend(checkpoint, layers, self.device)

    def encode(self, docs: Sequence[Doc], store: FeatureStore | None) -> list[torch.Tensor]:
        """For each Doc, (words, width) in half precision."""
        words = [read_words(doc) for doc in docs]
        spelt: dict[int, list[str]] = {}
        keys: dict[int, str] = {}
        found: dict[int, torch.Tensor] = {}
        for i, doc in enumerate(docs):
            if (entry := self.recent.pop(doc, None)) is not None and entry[0] == words[i]:
                found[i] = entry[1]
                continue
            spelt[i] = spell(words[i])
            if store is not None:
                keys[i] = self._key(spelt[i])
                if (vectors := store.get(keys[i], self.device)) is not None:
                    found[i] = vectors
        self._forget_oldest()
        missing = [i for i in spelt if i not in found]
        found.update(zip(missing, self._run([spelt[i] for i in missing]), strict=True))
        for i, doc in enumerate(docs):
            self.recent[doc] = words[i], found[i]
            if store is not None and i in keys:
                store.put(keys[i], found[i])
        return [found[i] for i in range(len(docs))]

    def _key(self, words: Sequence[str]) -> str:
        text = "\0".join(words)
        return hashlib.sha256(f"{self.identity}\0{text}".encode()).hexdigest()[:32]

    def _forget_oldest(self) -> None:
        size = 0
        for doc, (_, vectors) in reversed(list(self.recent.items())):
            size += max(vectors.nbytes, _RECENT_BYTES // _RECENT_DOCS)
            if size > _RECENT_BYTES:
                del self.recent[doc]

    def _run(self, words: Sequence[Sequence[str]]) -> list[torch.Tensor]:
        windows = [self.splitter.windows(of_doc) for of_doc in words]
        vectors = iter(self.backend([window for of_doc in windows for window in of_doc]))
        none = torch.empty(0, self.width, dtype=torch.half, device=self.device)
        return [
            torch.cat([none, *(next(vectors).to(self.device) for _ in of_doc)])
            for of_doc in windows
        ]


load_transformer = cache(Transformer)
