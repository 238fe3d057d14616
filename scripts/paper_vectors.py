"""Word vectors for Dai et al.'s encoder: those of several pipelines, side by side.

One table has no vector for many of a corpus's names, and in another a common word's vector is five
times as long as a name's. So each vector gets about the length of GloVe's, which the paper has.
"""

import argparse
from pathlib import Path

import numpy
import spacy
from spacy.tokens import DocBin
from spacy.vectors import Vectors
from spacy.vocab import Vocab

from spacy_corefner.models.char_word import with_zeros

LENGTH = 5


def rows(vocab: Vocab, words: list[str]) -> numpy.ndarray:
    found = numpy.zeros((len(words), vocab.vectors_length), dtype="float32")
    for row, word in zip(found, words, strict=True):
        if form := next(filter(vocab.has_vector, (word, word.lower(), word.title())), None):
            row += vocab.get_vector(form)
    return LENGTH * found / (numpy.linalg.norm(found, axis=1, keepdims=True) + 1e-8)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder of .spacy files, whose words are kept")
    parser.add_argument("output", type=Path)
    parser.add_argument("pipelines", nargs="+", help="each one's name or folder")
    args = parser.parse_args()
    nlp, words = spacy.blank("en"), set()
    for path in args.corpus.glob("*.spacy"):
        for doc in DocBin().from_disk(path).get_docs(nlp.vocab):
            words |= {with_zeros(token.text) for token in (*doc, *nlp(doc.text))}
    keys = sorted(words)
    tables = [rows(spacy.load(name).vocab, keys) for name in args.pipelines]
    nlp.vocab.vectors = Vectors(strings=nlp.vocab.strings, data=numpy.hstack(tables), keys=keys)
    nlp.to_disk(args.output)


if __name__ == "__main__":
    main()
