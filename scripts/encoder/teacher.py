"""The teacher's vectors for each shard of text, made once and kept on disk.

`distil.py` makes those that it lacks. Run this beside it to put a second core to work.
"""

import argparse
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import torch
from filelock import FileLock
from texts import shards

from spacy_corefner.bundled import ROBERTA
from spacy_corefner.files.output import whole_file
from spacy_corefner.models.encoder.layer import Settings
from spacy_corefner.models.encoder.pieces import Window
from spacy_corefner.models.encoder.spelling import spell
from spacy_corefner.pipeline.tokenizer import blank_english
from spacy_corefner.text.words import read_words

TEACHER = Settings(ROBERTA)


class Lesson(NamedTuple):
    """One window of text."""

    window: Window
    vectors: torch.Tensor  # (words, width) in half precision


def shard_files(assets: Path, folder: Path, total: int, first: int = 0) -> Iterator[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    for number, texts in islice(enumerate(shards(assets)), first, total):
        path = folder / f"{number:04}.pt"
        with FileLock(path.with_suffix(".lock")):
            if not path.is_file():
                with whole_file(path) as partial:
                    torch.save(_teach(texts), partial)
        yield path


def read_shard(path: Path) -> list[Lesson]:
    return [
        Lesson(Window(ids.tolist(), starts.numpy(), sizes.numpy()), vectors)
        for ids, starts, sizes, vectors in torch.load(path)
    ]


def _teach(texts: list[str]) -> list[tuple[torch.Tensor, ...]]:
    nlp, teacher = blank_english(), TEACHER.load()
    windows = [w for text in texts for w in teacher.splitter.windows(spell(read_words(nlp(text))))]
    return [
        (*map(torch.tensor, window), vectors.cpu().clone())
        for window, vectors in zip(windows, teacher.backend(windows), strict=True)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assets", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--shards", type=int, required=True)
    args = parser.parse_args()
    for path in shard_files(args.assets, args.output / "shards", args.shards):
        print(path, flush=True)


if __name__ == "__main__":
    main()
