"""Have trained pipelines label abstracts, for a student to learn from before it sees STM.

Each teacher labels the same texts, so the student learns where they agree and where they differ.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import runs
from encoder.texts import arxiv_by_field

from spacy_corefner.corpora.ab3p import read_ab3p
from spacy_corefner.records.record import Record


def unlabelled(assets: Path, count: int) -> list[Record]:
    """Two parts of arXiv to one of MEDLINE. Ab3P's even PMIDs are a test set."""
    medline = [abstract.text for abstract in read_ab3p(assets) if abstract.pmid % 2][: count // 3]
    texts = [*arxiv_by_field(assets)[: count - len(medline)], *medline]
    return [Record(text, id=str(i)) for i, text in enumerate(texts)]


def teach(teacher: Path, texts: list[Record], output: Path) -> None:
    found = runs.predict(runs.load(teacher, exclude=["concept_collapser"]), texts)
    # A text in which a resolver finds nothing is a lesson too.
    runs.write(output, (replace(record, clusters=record.clusters or []) for record in found))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assets", type=Path)
    parser.add_argument("teachers", nargs="+", type=Path, help="pipelines' folders")
    parser.add_argument("-o", "--output", required=True, type=Path, help="a folder")
    parser.add_argument("--count", type=int, default=900)
    args = parser.parse_args()
    texts = unlabelled(args.assets, args.count)
    for number, teacher in enumerate(args.teachers):
        teach(teacher, texts, args.output / f"{number}.spacy")


if __name__ == "__main__":
    main()
