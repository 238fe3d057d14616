"""CoNLL-2003's columns: a word a line, first, and its entity tag, last."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from ..errors import CorefnerError
from ..files.source import read_lines
from ..records.record import Entity, Record
from . import conllu
from .spacing import natural_text
from .spans import to_offsets

# IO, IOB1, IOB2, BIOES and BILOU.
TAG = re.compile(r"O|([BIESLU])-(\S.*)")
DOCSTART = re.compile(r"-DOCSTART-", re.IGNORECASE)
# A token that is whitespace, as some tweets have.
_BLANK = re.compile(r"\s*\tO\s*$")

Lines = list[tuple[int, str]]


def read(path: Path) -> Iterator[Record | CorefnerError]:
    """`-DOCSTART-` lines part the documents. In a file without any, each sentence is one."""
    lines = [(number, line.strip()) for number, line in read_lines(path) if not _BLANK.match(line)]
    marked = any(DOCSTART.match(line) for _, line in lines)
    runs = groupby(lines, lambda item: bool(DOCSTART.match(item[1])) if marked else not item[1])
    for run in (list(run) for parts, run in runs if not parts):
        sentences = [list(s) for filled, s in groupby(run, lambda item: bool(item[1])) if filled]
        try:
            if sentences:
                yield _record(path, sentences)
        except CorefnerError as error:
            yield error


def read_uner(path: Path) -> Iterator[Record]:
    """Universal NER's columns are a number, the word and its tag, under CoNLL-U's comments."""
    for document in conllu.split_documents(path):
        rows = [(number, "\t".join(line.split("\t")[1:3])) for number, line in document]
        runs = groupby(rows, lambda item: bool(item[1]))
        yield _record(path, [list(run) for filled, run in runs if filled])


def _record(path: Path, sentences: list[Lines]) -> Record:
    """Each sentence is a paragraph, since headlines and the rows of tables end in no stop."""
    paragraphs, entities = [], []
    length = 0
    for sentence in sentences:
        words, tags = zip(*(_columns(path, *line) for line in sentence), strict=True)
        text, offsets = natural_text([words])
        if words[-1] == "." and len(words) > 1 and _would_take_stop(words[-2]):
            text, offsets[-1] = f"{text[:-1]} .", (len(text), len(text) + 1)
        for start, end, label in _spans(tags):
            first, last = to_offsets((start, end), offsets)
            entities.append(Entity(length + first, length + last, label))
        paragraphs.append(text)
        length += len(text) + 2
    return Record("\n\n".join(paragraphs), ents=entities, place=f"{path}:{sentences[0][0][0]}")


def _would_take_stop(word: str) -> bool:
    """Whether "Corp ." would become one token, and so lose a boundary that the corpus has."""
    from spacy.lang.en import English  # here, since `corefner --help` does without spaCy

    initial = len(word) == 1 and word.isupper()
    return initial or "." in word or f"{word}." in (English.Defaults.tokenizer_exceptions or ())


def _columns(path: Path, number: int, line: str) -> tuple[str, re.Match[str]]:
    word, *others = (cell.strip() for cell in line.split("\t" if "\t" in line else None))
    if not others:
        raise CorefnerError(f"{path}:{number}: expected a word and its tag, found one column")
    if not (tag := TAG.fullmatch(others[-1])):
        raise CorefnerError(f'{path}:{number}: "{others[-1]}" is no entity tag, such as O or B-PER')
    return word, tag


def _spans(tags: tuple[re.Match[str], ...]) -> list[tuple[int, int, str]]:
    spans: list[tuple[int, int, str]] = []
    unfinished = None
    for i, tag in enumerate(tags):
        part, label = tag.groups()
        if label:
            continues = label == unfinished and part in "IEL"
            spans.append((spans.pop()[0] if continues else i, i + 1, label))
        unfinished = label if part in ("B", "I") else None
    return spans
