"""The two ways to run the transformer. Each maps windows of ids to (pieces, width) arrays."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy
import torch
from filelock import FileLock

from ..threads import available_threads, torch_threads
from .checkpoint import Checkpoint
from .pieces import Splitter

# Part of the prepared file's name: raise it when int8_graph.py writes something else.
_GRAPH_VERSION = 2
_SAMPLE = (
    "The cat sat on the mat, and then it left. "
    "We measured 3 samples of graphene (GO) in Oslo; she said no."
)
_GPU_BATCH = 64


def cache_folder() -> Path:
    if folder := os.environ.get("COREFNER_CACHE"):
        return Path(folder)
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "spacy-corefner"


class Int8Backend:
    name = f"int8-{_GRAPH_VERSION}"

    def __init__(self, checkpoint: Checkpoint, layers: Sequence[int], splitter: Splitter) -> None:
        parts = [self.name, checkpoint.fingerprint, *map(str, layers)]
        self.path = cache_folder() / f"{'-'.join(parts)}.onnx"
        # One session a process and thread count. A forked child must neither use nor free its
        # parent's, whose threads it does not have.
        self.sessions: dict[tuple[int, int], Any] = {}
        if not self.path.is_file():
            self._prepare(checkpoint, layers, splitter.marked(splitter.split(_SAMPLE)))
        self._session()

    def _prepare(self, checkpoint: Checkpoint, layers: Sequence[int], sample: list[int]) -> None:
        from .int8_graph import build_graph

        self.path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(self.path.with_suffix(".lock")):
            if self.path.is_file():
                return
            partial = self.path.with_suffix(".partial")
            try:
                partial.write_bytes(build_graph(checkpoint, layers, sample))
                partial.replace(self.path)
            finally:
                partial.unlink(missing_ok=True)

    def _session(self) -> Any:
        import onnxruntime

        key = os.getpid(), available_threads()
        if key not in self.sessions:
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = key[1]
            options.enable_mem_pattern = False  # it would plan anew for every length
            options.add_session_config_entry("session.force_spinning_stop", "1")
            self.sessions[key] = onnxruntime.InferenceSession(
                str(self.path), options, providers=["CPUExecutionProvider"]
            )
        return self.sessions[key]

    def __call__(self, windows: Sequence[list[int]]) -> Iterator[tuple[int, numpy.ndarray]]:
        # One window a call: the quantisation's scale comes from the whole input.
        session = self._session()
        for i, ids in enumerate(windows):
            yield i, session.run(None, {"ids": numpy.array([ids], dtype="int64")})[0][0]


class TorchBackend:
    name = "float32"

    def __init__(self, checkpoint: Checkpoint, layers: Sequence[int], device: torch.device) -> None:
        from transformers import AutoModel
        from transformers.utils import logging

        # It would report each layer that is left out on purpose.
        verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        try:
            with torch_threads(available_threads()):
                model = AutoModel.from_pretrained(checkpoint.folder, num_hidden_layers=max(layers))
                self.model = model.float().to(device).eval()
        finally:
            logging.set_verbosity(verbosity)
            if bars:
                logging.enable_progress_bar()
        self.layers, self.device = layers, device
        self.on_gpu = device.type != "cpu"
        # On the CPU a batch is no faster, and it would change its members' last digits.
        self.batch_size = _GPU_BATCH if self.on_gpu else 1

    def __call__(self, windows: Sequence[list[int]]) -> Iterator[tuple[int, numpy.ndarray]]:
        order = sorted(range(len(windows)), key=lambda i: len(windows[i]))
        for first in range(0, len(order), self.batch_size):
            batch = order[first : first + self.batch_size]
            states = self._run([torch.tensor(windows[i]) for i in batch])
            for i, padded in zip(batch, states, strict=True):
                yield i, padded[: len(windows[i])]

    def _run(self, rows: list[torch.Tensor]) -> numpy.ndarray:
        pad = torch.nn.utils.rnn.pad_sequence
        ids = pad(rows, batch_first=True, padding_value=self.model.config.pad_token_id or 0)
        mask = pad([torch.ones_like(row) for row in rows], batch_first=True)
        half = torch.autocast(self.device.type, enabled=self.on_gpu)
        # One thread: on Intel CPUs, the order of a matrix product's sums depends on their number.
        with torch.no_grad(), half, torch_threads(1):
            states = self.model(
                input_ids=ids.to(self.device),
                attention_mask=mask.to(self.device),
                output_hidden_states=True,
            ).hidden_states
            return torch.stack([states[i].float() for i in self.layers]).mean(0).cpu().numpy()
