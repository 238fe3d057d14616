"""What the trainable components share: bundled weights, streaming and the training step."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, ClassVar

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, get_torch_default_device, set_dropout_rate

from ..bundled import BUNDLED, DEFAULT_ENCODERS, ROBERTA, SMALL, check_bundled
from ..models.batching import batch_words
from ..models.bridge import Job, shim_of
from ..models.bundled import read_head
from ..models.encoder import is_frozen, keep_features, settings_of
from ..models.grammar import read_docs
from ..text.grammar import GRAMMAR_KEY
from ..text.reading import Reading
from .resuming import trained_pipe

_SAMPLE_DOCS = 20
_REMEMBERED_TEXTS = 100_000


class HeadPipe(TrainablePipe):
    """A pipe that uses its bundled weights unless it has been initialised or loaded."""

    factory: ClassVar[str]

    def __init__(
        self, vocab: Vocab, model: Model, name: str, pretrained: str, scorer: Callable | None
    ) -> None:
        check_bundled(pretrained, f"{name}: pretrained")
        self.vocab, self.model, self.name = vocab, model, name
        self.pretrained, self.scorer = pretrained, scorer
        self.cfg: dict[str, Any] = {}
        self._grammars: dict[int, str | None] = {}
        self._want(DEFAULT_ENCODERS[pretrained])

    def training_job(self, example: Example, reading: Reading) -> Job:
        raise NotImplementedError

    def read(self, docs: Iterable[Doc]) -> list[Reading]:
        return read_docs(docs, settings_of(self.model))

    def _read_again(self, docs: list[Doc]) -> list[Reading]:
        """Training meets a copy of each text in every epoch, and parses it only in the first."""
        keys = [hash(doc.to_array(["ORTH", "SPACY"]).tobytes()) for doc in docs]
        for doc, key in zip(docs, keys, strict=True):
            if grammar := self._grammars.get(key):
                doc.user_data.setdefault(GRAMMAR_KEY, grammar)
        readings = self.read(docs)
        if len(self._grammars) < _REMEMBERED_TEXTS:
            found = (doc.user_data.get(GRAMMAR_KEY) for doc in docs)
            self._grammars.update(zip(keys, found, strict=True))
        return readings

    def _want(self, encoder: str) -> None:
        """Say which encoder the weights were trained on, for a config that leaves it to them."""
        if settings := settings_of(self.model):
            settings.wanted = SMALL if encoder == SMALL else ROBERTA

    @property
    def has_weights(self) -> bool:
        return shim_of(self.model).head is not None

    def ensure_weights(self) -> None:
        if not self.has_weights:
            facts, weights = read_head(self.model, self.pretrained, self.factory)
            shim_of(self.model).load(facts["sizes"], weights)
            self.cfg.update(facts["cfg"])

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        # On the CPU a batch gains nothing. One Doc at a time reaches the next component while its
        # vectors are still at hand, and keeps memory flat.
        alone = not batch_words(get_torch_default_device()) and is_frozen(
            self.model.get_ref("encoder")
        )
        return super().pipe(stream, batch_size=1 if alone else batch_size)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """`drop` is for the encoder layer. The head has the dropout of its architecture."""
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        examples = list(examples)
        validate_examples(examples, f"{type(self).__name__}.update")
        if not any(len(example.predicted) for example in examples):
            return losses
        self.ensure_weights()
        set_dropout_rate(self.model, drop)
        readings = self._read_again([example.predicted for example in examples])
        outputs, backprop = self.model.begin_update(
            list(map(self.training_job, examples, readings))
        )
        backprop(outputs)
        if sgd:
            self.finish_update(sgd)
        losses[self.name] += sum(loss.item() for of_doc in outputs for loss in of_doc)
        return losses

    def build_head(
        self,
        get_examples: Callable[[], Iterable[Example]],
        nlp: Language | None,
        feature_cache: str | None,
        **sizes: int,
    ) -> None:
        validate_get_examples(get_examples, f"{type(self).__name__}.initialize")
        # A frozen component that annotates for this one would else encode every batch again.
        others = [getattr(pipe, "model", None) for _, pipe in nlp.components] if nlp else []
        keep_features([self.model, *(m for m in others if isinstance(m, Model))], feature_cache)
        sample = [Job(eg.predicted, []) for eg in islice(get_examples(), _SAMPLE_DOCS)]
        self.model.initialize(X=sample, Y=sizes)
        if settings := settings_of(self.model):
            self.cfg["encoder"] = settings.name

    def read_source(self, start_from: str) -> tuple[dict[str, Any], dict[str, Any]]:
        """The `cfg` and the head's weights of bundled weights or of a trained pipeline."""
        if start_from in BUNDLED:
            self._want(DEFAULT_ENCODERS[start_from])
            facts, weights = read_head(self.model, start_from, self.factory, to_train=True)
            return facts["cfg"], weights
        source = trained_pipe(start_from, self.factory, self.name)
        source.ensure_weights()
        self._want(source.cfg.get("encoder", ROBERTA))
        return source.cfg, shim_of(source.model).head.state_dict()

    # What is saved holds its own weights, so that a later release's cannot change its results.

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        self.ensure_weights()
        return super().to_bytes(exclude=exclude)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self.ensure_weights()
        super().to_disk(path, exclude=exclude)

    # Weights that name no encoder are from release 0.1.0, whose default was roberta-base.

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> "HeadPipe":
        self.cfg.pop("encoder", None)
        super().from_bytes(bytes_data, exclude=exclude)
        self._want(self.cfg.get("encoder", ROBERTA))
        return self

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "HeadPipe":
        self.cfg.pop("encoder", None)
        super().from_disk(path, exclude=exclude)
        self._want(self.cfg.get("encoder", ROBERTA))
        return self
