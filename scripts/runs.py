"""What the scripts that make the docs' tables share: training, scoring and resuming.

Each result is saved as it comes, and a run that has one is not repeated. Several copies of a
script may run at once: each takes the runs that no other has.
"""

import json
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

import spacy
from filelock import FileLock, Timeout
from spacy.cli.train import train as spacy_train
from spacy.language import Language

import spacy_corefner
from spacy_corefner.models.encoder import keep_features
from spacy_corefner.readers import read_inputs
from spacy_corefner.records import docbin
from spacy_corefner.records.docs import doc_to_record, record_to_doc
from spacy_corefner.records.record import Record
from spacy_corefner.scoring.evaluation import score_pairs

FEATURES = "features"


def finish(runs: Mapping[str, Callable[[], Any]]) -> dict[str, Any]:
    """Each run's result, from metrics/NAME.json or else by calling it."""
    files = {name: Path("metrics", f"{name}.json") for name in runs}
    # The second pass waits for the runs that other copies took, and redoes any that they dropped.
    for timeout in (0, -1):
        for name, file in files.items():
            file.parent.mkdir(parents=True, exist_ok=True)
            try:
                with FileLock(file.with_suffix(".lock"), timeout=timeout):
                    if not file.exists():
                        print(f"\n{name}", flush=True)
                        partial = file.with_suffix(".partial")
                        partial.write_text(json.dumps(runs[name](), indent=1), encoding="utf8")
                        partial.replace(file)
            except Timeout:
                continue
    return {name: json.loads(file.read_text(encoding="utf8")) for name, file in files.items()}


def train(config: str, name: str, gpu: int, settings: dict[str, Any]) -> Path:
    """`spacy train` for a fixed number of steps. The last model counts, not the best on dev."""
    output = Path("training", name)
    overrides = {"paths.features": FEATURES, "training.eval_frequency": 10**9, **settings}
    overrides = {key: str(v) if isinstance(v, Path) else v for key, v in overrides.items()}
    spacy_train(Path("configs", config), output, use_gpu=gpu, overrides=overrides)
    return output / "model-last"


def load(model: str | Path, **options: Any) -> Language:
    """A trained pipeline whose encoder uses the vectors that are kept."""
    return with_features(spacy.load(model, **options))


def with_features(nlp: Language) -> Language:
    keep_features([pipe.model for _, pipe in nlp.components if hasattr(pipe, "model")], FEATURES)
    return nlp


def read(corpus: Path) -> list[Record]:
    def stop(error: Exception) -> None:
        raise SystemExit(str(error))

    return list(read_inputs([corpus], stop))


def write(corpus: Path, records: Iterable[Record]) -> None:
    nlp = spacy.blank("en")
    docbin.write(corpus, (record_to_doc(nlp, record) for record in records))


def predict(nlp: Language, golds: Iterable[Record], given_clusters: bool = False) -> list[Record]:
    """The pipeline's records for the bare texts, or for the texts with the corpus's clusters."""
    docs = []
    for gold in golds:
        docs.append(doc := record_to_doc(nlp, Record(gold.text)))
        if given_clusters:
            spacy_corefner.set_clusters(doc, gold.clusters or [])
    return [doc_to_record(doc) for doc in nlp.pipe(docs)]


def score(nlp: Language, corpus: Path, given_clusters: bool = False) -> dict[str, Any]:
    """What `corefner evaluate -o` writes."""
    golds = read(corpus)
    return score_pairs(zip(golds, predict(nlp, golds, given_clusters), strict=True))


def percent(shares: list[float], digits: int = 1, spread: bool = False) -> str:
    """The mean, and on request the standard deviation."""
    mean = f"{100 * fmean(shares):.{digits}f}"
    return f"{mean} ± {100 * stdev(shares):.{digits}f}" if spread and len(shares) > 1 else mean


def table(header: list[str], rows: Iterable[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def publish(name: str, tables: list[str]) -> None:
    text = "\n".join(tables)
    Path("metrics", name).write_text(text, encoding="utf8")
    print(f"\n{text}")
