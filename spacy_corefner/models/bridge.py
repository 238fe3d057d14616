"""The one bridge between Thinc and torch: any encoder layer under a torch head.

A head has a `reader`, `forward(vectors, pieces)` with an output for each piece, and
`loss(vectors, pieces)` with their sum. A piece is a named tuple of tensors on the host for all or
part of a Doc, and comes with the encoder's output for that Doc.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import safetensors.torch
import srsly
import torch
from spacy.tokens import Doc
from thinc.api import Model, Optimizer, PyTorchShim, get_torch_default_device, torch2xp, xp2torch
from thinc.types import Floats2d

from ..errors import CorefnerError
from ..text.words import read_words
from .batching import batch_words, in_batches
from .encoder import is_frozen, settings_of
from .int8_head import in_int8
from .threads import torch_threads

Encoder = Model[list[Doc], list[Floats2d]]
_FORMAT = 1
# Apart from their shims, which are copied and pickled. An entry goes when the weights change.
_int8_heads: WeakKeyDictionary[torch.nn.Module, torch.nn.Module] = WeakKeyDictionary()


class Job(NamedTuple):
    doc: Doc
    pieces: Iterable[Any]


class HeadShim(PyTorchShim):
    """Holds a head, which is built when its sizes are known: from examples or from a file."""

    def __init__(self, build: Callable[..., torch.nn.Module], learn_rate_scale: float) -> None:
        if learn_rate_scale <= 0:
            raise CorefnerError(f"learn_rate_scale must be positive, not {learn_rate_scale}")
        super().__init__(None)
        self.build, self.learn_rate_scale = build, learn_rate_scale

    @property
    def head(self) -> Any:
        return self._model

    @property
    def int8_head(self) -> Any:
        if self.head not in _int8_heads:
            _int8_heads[self.head] = in_int8(self.head)
        return _int8_heads[self.head]

    def make(self, **sizes: Any) -> None:
        self.cfg = sizes
        self._model = self.build(**sizes).to(get_torch_default_device()).eval()

    def load(self, sizes: dict[str, Any], weights: dict[str, torch.Tensor]) -> None:
        self.make(**sizes)
        try:
            self.head.load_state_dict(weights)
        except RuntimeError as error:
            self._model = None
            detail = str(error).splitlines()[1].strip()
            raise CorefnerError(f"the weights are for another model config: {detail}") from None

    def to_bytes(self) -> bytes:
        weights = {name: value.cpu().clone() for name, value in self.head.state_dict().items()}
        state = safetensors.torch.save(weights)
        return srsly.msgpack_dumps({"format": _FORMAT, "sizes": self.cfg, "weights": state})

    def from_bytes(self, bytes_data: bytes) -> "HeadShim":
        saved = srsly.msgpack_loads(bytes_data)
        if saved["format"] > _FORMAT:
            raise CorefnerError("this pipeline was saved by a newer spacy_corefner: upgrade it")
        self.load(saved["sizes"], safetensors.torch.load(saved["weights"]))
        return self

    def finish_update(self, optimizer: Optimizer) -> None:
        """Thinc has one learning rate, and a head needs a higher one than a pretrained encoder."""
        _int8_heads.pop(self.head, None)
        super().finish_update(partial(optimizer, lr_scale=self.learn_rate_scale))  # type: ignore[arg-type]

    @contextmanager
    def use_params(self, params: dict) -> Iterator[None]:
        """Use the optimiser's averages. Thinc's own shim looks for them under other keys."""
        named = [] if self.head is None else self.head.named_parameters()
        swaps = [
            (p, p.data, params[self.id, name]) for name, p in named if (self.id, name) in params
        ]
        for parameter, _, average in swaps:
            parameter.data = xp2torch(average, device=parameter.device)
        try:
            if swaps:
                _int8_heads.pop(self.head, None)
            yield
        finally:
            for parameter, own, _ in swaps:
                parameter.data = own
                _int8_heads.pop(self.head, None)


def with_head(
    name: str,
    encoder: Encoder,
    build: Callable[..., torch.nn.Module],
    learn_rate_scale: float,
    **attrs: Any,
) -> Model[list[Job], list[Any]]:
    """A model that gives each job the head's output for each piece, or in training losses."""
    return Model(
        name,
        forward,
        init=init,
        layers=[encoder],
        refs={"encoder": encoder},
        shims=[HeadShim(build, learn_rate_scale)],
        attrs=attrs,
    )


def shim_of(model: Model) -> HeadShim:
    (shim,) = model.shims
    assert isinstance(shim, HeadShim)
    return shim


def init(model: Model, X: list[Job], Y: dict[str, int] | None = None) -> None:
    """Build a fresh head for the encoder's width, and any other sizes in Y."""
    encoder, docs = model.get_ref("encoder"), [job.doc for job in X]
    encoder.initialize(X=docs)
    shim = shim_of(model)
    if not is_frozen(encoder):
        # A listener knows its width, but has nothing to give before its upstream has run.
        width = encoder.maybe_get_dim("nO") or encoder.predict(docs)[0].shape[1]
        shim.make(input_width=width, **(Y or {}))
        return
    shim.make(input_width=encoder.get_dim("nO"), **(Y or {}))
    rows = [
        xp2torch(vectors)[[word.start for word in read_words(doc)]]
        for doc, vectors in zip(docs, encoder.predict(docs), strict=True)
    ]
    if sum(map(len, rows)) > 100:
        shim.head.reader.calibrate(torch.cat(rows))


def forward(model: Model, jobs: list[Job], is_train: bool) -> tuple[list[Any], Callable]:
    encoder, shim = model.get_ref("encoder"), shim_of(model)
    head, device, settings = shim.head, shim.device, settings_of(model)
    if is_train or batch_words(device) or not (settings and settings.int8_heads):
        head.train(is_train)
    else:
        head = shim.int8_head
    # spacy-transformers fails on a batch of empty Docs, and gives an empty Doc a width of 0.
    if not any(len(job.doc) for job in jobs):
        return [[] for _ in jobs], lambda _: []
    encoded, backprop_encoder = encoder([job.doc for job in jobs], is_train)
    learns = is_train and not is_frozen(encoder)
    vectors = [xp2torch(array, device=device).requires_grad_(learns) for array in encoded]
    if (width := max(vectors, key=len).shape[1]) != shim.cfg["input_width"]:
        raise CorefnerError(
            f"the weights are for an encoder of width {shim.cfg['input_width']}, not {width}"
        )
    outputs: list[list[Any]] = [[] for _ in jobs]
    work = ((i, piece) for i, job in enumerate(jobs) for piece in job.pieces)
    # The heads are too small to gain from threads, and with one their sums never change order.
    with torch.inference_mode(not is_train), torch_threads(1):
        for batch in in_batches(work, lambda item: len(item[1].rows), device):
            places, pieces = zip(*batch, strict=True)
            given = [vectors[i] for i in places]
            found = [head.loss(given, pieces)] if is_train else head(given, pieces)
            for i, output in zip(places, found, strict=False):
                outputs[i].append(output)

    def backprop(_: Any) -> list[Job]:
        with torch_threads(1):
            torch.autograd.backward([loss for of_job in outputs for loss in of_job])
        if learns:
            gradients = [torch.zeros_like(v) if v.grad is None else v.grad for v in vectors]
            backprop_encoder([torch2xp(gradient) for gradient in gradients])
        return []

    return outputs, backprop
