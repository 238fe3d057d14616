"""The recipe of the `science` heads on the small encoder, for any of STM's folds.

The resolver learns from CRAFT before STM. The tagger learns from abstracts that better taggers, on
roberta-base, have labelled: first those trained on the abstracts that no fold tests on, and then
the fold's own. Each stage is kept, so a run goes on where it stopped.
"""

import argparse
from functools import partial
from pathlib import Path
from typing import Any

import runs
from encoder.texts import arxiv_by_field

from spacy_corefner.bundled import ROBERTA, SMALL
from spacy_corefner.corpora.ab3p import read_ab3p
from spacy_corefner.records.record import Record

UNTESTED = Path("corpus/stm/untested.spacy")
ABSTRACTS = 750


def source(gpu: int) -> Path:
    """The general resolver, trained on CRAFT."""
    corpus, more = Path("corpus/craft/train-commercial.spacy"), {"training.batcher.size": 400}
    return _stage("resolver.cfg", "craft", corpus, "general", 600, more, gpu)


class Recipe:
    def __init__(self, assets: Path, gpu: int) -> None:
        self.assets, self.gpu = assets, gpu

    def first_student(self) -> Path:
        """A tagger that every fold may start from."""
        teachers = []
        for name, encoder, steps in [("large", ROBERTA, 600), ("small", SMALL, 800)]:
            on = {"paths.encoder": encoder}
            resolver = self._resolver(f"shared/{name}-resolver", UNTESTED, "general", 400, on)
            teachers.append(self._tagger(f"shared/{name}", UNTESTED, resolver, None, steps, on))
        return self._student("shared", teachers, resolver, None, 1000, 0.002)

    def resolver(self, fold: int) -> Path:
        return self._resolver(f"fold_{fold}/resolver", _gold(fold), source(self.gpu), 640, {})

    def pipeline(self, fold: int) -> Path:
        return self.finished(fold, "pipeline", _gold(fold), {})

    def finished(self, fold: int, kind: str, corpus: Path, more: dict[str, Any]) -> Path:
        """The fold's student, trained on this corpus."""
        name, resolver = f"fold_{fold}", self.resolver(fold)
        large = {"paths.encoder": ROBERTA}
        teacher = self._tagger(f"{name}/teacher", _gold(fold), resolver, None, 800, large)
        student = self._student(name, [teacher], resolver, self.first_student(), 250, 0.001)
        return self._tagger(f"{name}/{kind}", corpus, resolver, student, 400, more)

    def _student(
        self,
        name: str,
        teachers: list[Path],
        resolver: Path,
        start: Path | None,
        steps: int,
        rate: float,
    ) -> Path:
        """Each teacher labels the same texts, so it learns where they agree and where not."""
        folder = Path("corpus/science", name)
        label = partial(self._label, teachers, folder)
        runs.finish({f"science/{name}/labels": label})
        settings = {"training.batcher.size": 3, "training.optimizer.learn_rate.initial_rate": rate}
        return self._tagger(f"{name}/student", folder, resolver, start, steps, settings)

    def _label(self, teachers: list[Path], folder: Path) -> None:
        """Two parts of arXiv to one of MEDLINE, where Ab3P's even PMIDs are a test set."""
        medline = [a.text for a in read_ab3p(self.assets) if a.pmid % 2][: ABSTRACTS // 3]
        texts = [*arxiv_by_field(self.assets)[: ABSTRACTS - len(medline)], *medline]
        for number, teacher in enumerate(teachers):
            nlp = runs.load(teacher, exclude=["concept_collapser"])
            runs.write(folder / f"{number}.spacy", runs.predict(nlp, map(Record, texts)))

    def _resolver(
        self, name: str, corpus: Path, start: str | Path, steps: int, more: dict[str, Any]
    ) -> Path:
        return _stage("resolver.cfg", name, corpus, start, steps, more, self.gpu)

    def _tagger(
        self,
        name: str,
        corpus: Path,
        resolver: Path,
        start: Path | None,
        steps: int,
        more: dict[str, Any],
    ) -> Path:
        more = {"paths.resolver": resolver, **more}
        return _stage("pipeline.cfg", name, corpus, start, steps, more, self.gpu)


def _stage(
    config: str,
    name: str,
    corpus: Path,
    start: str | Path | None,
    steps: int,
    more: dict[str, Any],
    gpu: int,
) -> Path:
    # No stage is chosen by its score, so the dev set is only what spaCy asks for.
    settings = {"paths.train": corpus, "paths.dev": Path("corpus/stm/fold_0/dev.spacy")}
    settings |= {"paths.start_from": start, "paths.encoder": SMALL, "training.max_steps": steps}
    name = f"science/{name}"
    done = runs.finish({name: lambda: str(runs.train(config, name, gpu, settings | more))})
    return Path(done[name])


def _gold(fold: int) -> Path:
    return Path(f"corpus/stm/fold_{fold}/train.spacy")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assets", type=Path)
    parser.add_argument("--folds", type=int, nargs="+", default=[0])
    parser.add_argument("--gpu-id", type=int, default=-1)
    args = parser.parse_args()
    for fold in args.folds:
        print(Recipe(args.assets, args.gpu_id).pipeline(fold))


if __name__ == "__main__":
    main()
