"""The trained model of whether two names mean one concept, and its stored form."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from ..bundled import FOLDER, check_bundled
from ..errors import CorefnerError
from .blocking import Name, Pair, candidate_pairs
from .network import WEIGHTS, log_odds, probability
from .pair_features import NEAR_CLUES, pair_features
from .word_vectors import WordVectors

FILE = "concept_collapser.safetensors"
# Weights hold only for the features that they were trained on, so a change there is a new format.
_FORMAT = 2
_BATCH = 2048


class Link(NamedTuple):
    """Two keys that mean one concept."""

    first: str
    second: str
    score: float
    reason: str  # "model", "user", "name", "kb_id" or "abbreviation"
    documents: int = 0  # of the rarer name


@dataclass(frozen=True, eq=False)
class Merger:
    """It needs only NumPy. `weights` are those of one hidden layer, in half precision."""

    vectors: WordVectors
    weights: dict[str, np.ndarray]
    threshold: float
    # The words that it has seen before terms and never as a term's first word: "proposed".
    modifiers: frozenset[str] = frozenset()

    @staticmethod
    @cache
    def bundled(name: str = "science") -> "Merger":
        return Merger.from_file(bundled_path(name))

    @staticmethod
    def from_file(path: Path) -> "Merger":
        try:
            return Merger.from_bytes(path.read_bytes())
        except OSError as error:
            raise CorefnerError(f"{path}: cannot read it: {error.strerror}") from error
        except CorefnerError as error:
            raise CorefnerError(f"{path}: {error}") from error

    @staticmethod
    def from_bytes(data: bytes) -> "Merger":
        try:
            arrays = load(data)
            facts = json.loads(arrays["facts"].tobytes())
            if facts["format"] not in (1, _FORMAT):
                raise CorefnerError(
                    f"this concept_collapser is stored in format {facts['format']}, and this "
                    f"release reads formats 1 and {_FORMAT}; upgrade spacy-corefner"
                )
            vectors = WordVectors(facts["pieces"].split("\n"), arrays["vectors"])
            weights = {name: arrays[name] for name in WEIGHTS}
            if facts["format"] == 1:
                return _from_format_1(vectors, weights, facts["threshold"])
            return Merger(vectors, weights, facts["threshold"], frozenset(facts["modifiers"]))
        except (SafetensorError, KeyError, json.JSONDecodeError, UnicodeDecodeError) as error:
            raise CorefnerError("this is no concept_collapser's model, or it is damaged") from error

    def to_bytes(self) -> bytes:
        pieces = "\n".join(self.vectors.pieces)
        settings = {"threshold": self.threshold, "modifiers": sorted(self.modifiers)}
        facts = json.dumps({"format": _FORMAT, **settings, "pieces": pieces})
        arrays = {"facts": np.frombuffer(facts.encode(), np.uint8), "vectors": self.vectors.table}
        return save({k: np.ascontiguousarray(v) for k, v in (arrays | self.weights).items()})

    @property
    def fingerprint(self) -> str:
        """Within one release, equal fingerprints give equal links."""
        return sha256(self.to_bytes()).hexdigest()[:16]

    def score(self, pairs: Sequence[Pair]) -> list[float]:
        """Probabilities. Double precision, then rounding, hides the batch from each of them."""
        weights = {name: value.astype(np.float64) for name, value in self.weights.items()}
        scores: list[float] = []
        for start in range(0, len(pairs), _BATCH):
            features = pair_features(pairs[start : start + _BATCH], self.vectors)
            scores += np.round(probability(log_odds(weights, features)[0][:, 0]), 3).tolist()
        return scores

    def find_links(self, blocks: Iterable[Sequence[Name]]) -> list[list[Link]]:
        """For each block, the pairs that score above the threshold."""
        found = []
        for block in blocks:
            pairs = list(candidate_pairs(block, self.modifiers))
            names = [(a.name, b.name) for a, b in pairs]
            found.append(
                [
                    Link(a.key, b.key, score, "model", min(a.documents, b.documents))
                    for (a, b), score in zip(names, self.score(pairs) if pairs else (), strict=True)
                    if score > self.threshold
                ]
            )
        return found


def _from_format_1(
    vectors: WordVectors, weights: dict[str, np.ndarray], threshold: float
) -> Merger:
    """It had the package's modifiers, and never saw near spellings, so it must refuse them."""
    near = np.zeros((len(weights["hidden.b"]), NEAR_CLUES), np.float16)
    near[:, 0] = -100 * np.sign(weights["output.W"][0])
    weights = weights | {"hidden.W": np.hstack([weights["hidden.W"], near])}
    return Merger(vectors, weights, threshold, Merger.bundled("general").modifiers)


def bundled_path(name: str) -> Path:
    return FOLDER / check_bundled(name, "the name of a bundled concept_collapser") / FILE
