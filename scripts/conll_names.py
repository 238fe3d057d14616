"""Score taggers on CoNLL-2003 as papers do, on its own tokens and sentences, and in lower case."""

import argparse
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import runs
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from spacy_corefner.build.models import load_model
from spacy_corefner.corpora.conll2003 import DOCSTART
from spacy_corefner.corpora.splits import conll2003_file
from spacy_corefner.files.source import read_text


def examples(nlp: Language, path: Path, lower: bool) -> Iterator[Example]:
    lines = read_text(path).splitlines()
    for is_mark, document in groupby(lines, lambda line: bool(DOCSTART.match(line))):
        rows = [list(run) for filled, run in groupby(map(str.split, document), bool) if filled]
        if rows and not is_mark:
            words = [row[0].lower() if lower else row[0] for run in rows for row in run]
            starts: list[bool | int | None] = [not i for run in rows for i in range(len(run))]
            # In IOB1, a name that opens a sentence does not go on from the one before.
            tags = [
                row[-1] if i else row[-1].replace("I-", "B-")
                for run in rows
                for i, row in enumerate(run)
            ]
            gold = Doc(nlp.vocab, words, ents=tags)
            yield Example(Doc(nlp.vocab, words, sent_starts=starts), gold)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assets", type=Path)
    parser.add_argument("models", nargs="+", help="a model's name, or a folder")
    parser.add_argument("--split", default="test", choices=["dev", "test"])
    args = parser.parse_args()
    path, rows = conll2003_file(args.assets, args.split), []
    for model in args.models:
        nlp = runs.with_features(load_model(model))
        with nlp.select_pipes(enable="coref_ner"):
            scores = [nlp.evaluate(list(examples(nlp, path, lower))) for lower in (False, True)]
        rows.append([model, *(runs.percent([score["ents_f"]], 2) for score in scores)])
    header = [f"CoNLL-2003's {args.split} set", "F1", "in lower case"]
    runs.publish("conll-names.md", [runs.table(header, rows)])


if __name__ == "__main__":
    main()
