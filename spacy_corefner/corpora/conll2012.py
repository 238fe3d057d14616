"""CoNLL-2012: OntoNotes' columns, LitBank's, or just [number,] word and coreference."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import CorefnerError
from ..files.source import read_lines
from ..records.record import Entity, Record
from .spacing import natural_text
from .spans import Bounds, Brackets, by_position, longest, to_clusters, to_offsets

BEGIN = re.compile(r"#\s*begin document\s*(?:\((.*)\))?;?\s*(?:part\s+(\d+))?", re.IGNORECASE)
_END = re.compile(r"#\s*end document", re.IGNORECASE)
_MARK = re.compile(r"(\(?)(\w+)(\)?)\|?")
_NAME = re.compile(r"((?:\([\w-]+)*)\*?(\)*)")
_NAME_COLUMN = 10

Lines = list[tuple[int, str]]


@dataclass
class Part:
    """One document, or one part of it, with spans that count its words."""

    id: str | None
    sentences: list[list[str]] = field(default_factory=list)
    clusters: dict[str, list[Bounds]] = field(default_factory=dict)
    names: list[tuple[Bounds, str]] | None = None


def read(path: Path) -> Iterator[Record | CorefnerError]:
    for lines in split_parts(path):
        try:
            yield _record(parse_part(path, lines), f"{path}:{lines[0][0]}")
        except CorefnerError as error:
            yield error


def split_parts(path: Path) -> Iterator[Lines]:
    lines: Lines = []
    for number, raw in read_lines(path):
        line = raw.strip()
        if lines and BEGIN.match(line):
            yield lines
            lines = []
        if lines or BEGIN.match(line) or (line and not line.startswith("#")):
            lines.append((number, line))
        if lines and _END.match(line):
            yield lines
            lines = []
    if lines:
        yield lines


def parse_part(path: Path, lines: Lines) -> Part:
    begin = BEGIN.match(lines[0][1])
    if not begin:
        raise CorefnerError(f'{path}:{lines[0][0]}: expected "#begin document"')
    if not _END.match(lines[-1][1]):
        raise CorefnerError(f'{path}:{lines[0][0]}: this document has no "#end document"')
    name, number = begin.groups()
    part = Part(f"{name}_{int(number)}" if name and number else name)
    mentions, names = Brackets(path), Brackets(path)
    count = 0
    width = None
    for line_number, line in lines:
        if not line or line.startswith("#"):
            width = None
            continue
        columns = [cell.strip() for cell in line.split("\t" if "\t" in line else None)]
        if width is None:
            part.sentences.append([])
            width = len(columns)
        # LitBank leaves its last column empty where there is no mention.
        if len(columns) in (1, 4) or (len(columns) != width and min(len(columns), width) < 12):
            expected = "2, 3, or 5 or more" if len(columns) == width else width
            raise CorefnerError(
                f"{path}:{line_number}: expected {expected} columns, found {len(columns)}"
            )
        part.sentences[-1].append(columns[-2 if len(columns) <= 3 else 3])
        _add_mentions(part, columns[-1], count, mentions, path, line_number)
        if len(columns) > _NAME_COLUMN + 1:
            _add_names(part, columns[_NAME_COLUMN], count, names, path, line_number)
        count += 1
    mentions.check_closed()
    names.check_closed()
    return part


def _add_mentions(
    part: Part, cell: str, word: int, brackets: Brackets, path: Path, line: int
) -> None:
    if cell in ("-", "_"):
        return
    marks = _MARK.findall(cell)
    if _MARK.sub("", cell) or not all(opens or closes for opens, _, closes in marks):
        raise CorefnerError(f'{path}:{line}: "{cell}" is no coreference mark, such as (3 or 3)')
    for opens, name, closes in marks:
        if opens:
            brackets.open(name, word, line)
            part.clusters.setdefault(name, [])
        if closes:
            start, _ = brackets.close(name, line)
            part.clusters[name].append((start, word + 1))


def _add_names(part: Part, cell: str, word: int, brackets: Brackets, path: Path, line: int) -> None:
    if cell in ("-", "_"):
        return
    match = _NAME.fullmatch(cell)
    if not match:
        raise CorefnerError(f'{path}:{line}: "{cell}" is no entity mark, such as (ORG* or *)')
    part.names = part.names or []
    for label in match[1].split("(")[1:]:
        brackets.open("*", word, line, label)
    for _ in match[2]:
        start, label = brackets.close("*", line)
        part.names.append(((start, word + 1), label))


def _record(part: Part, place: str) -> Record:
    words = [word for sentence in part.sentences for word in sentence]
    # Some corpora split "well-known" in three. In the others a lone hyphen is a dash.
    splits_hyphens = words.count("-") > sum(bool(re.search(r"\w-\w", word)) for word in words)
    text, offsets = natural_text(part.sentences, splits_hyphens)
    record = Record(text, part.id, place=place)
    record.clusters = to_clusters(part.clusters.values(), offsets)
    if part.id and "/" in part.id:  # nw/wsj/00/wsj_0001
        record.domain = part.id.split("/")[0]
    if part.names is not None:
        names = by_position(Entity(*to_offsets(b, offsets), label) for b, label in part.names)
        names = [name for name in names if name.start < name.end]
        record.ents = longest(names)
        record.mentions = names if len(names) > len(record.ents) else None
    return record
