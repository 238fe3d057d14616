"""CoNLL-U, with CorefUD's `Entity=` brackets in the last column."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..errors import CorefnerError
from ..files.source import read_lines
from ..records.record import Entity, Offsets, Record
from .spans import Bounds, Brackets, by_position, to_clusters, to_offsets

_NEWDOC = re.compile(r"#\s*newdoc\b(?:\s*id\s*=(.*))?")
_NEWPAR = re.compile(r"#\s*newpar\b")
_SETTING = re.compile(r"#\s*(global\.Entity|meta::genre)\s*=(.*)")
_ID = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?")
_MARK = re.compile(r"(\(?)([^()]+)(\)?)")
_PIECE = re.compile(r"(.*)\[(\d+)/(\d+)\]")

Lines = list[tuple[int, str]]


class Row(NamedTuple):
    line: int
    form: str
    misc: list[str]
    number: int
    kind: str | None  # "-" for a multiword token, "." for an empty node
    last: int  # a multiword token's last word


def read(path: Path) -> Iterator[Record | CorefnerError]:
    declared = False
    for lines in split_documents(path):
        # A file may declare its entities once, for all its documents.
        declared = declared or any(line.startswith("# global.Entity") for _, line in lines)
        try:
            record = parse_document(path, lines)[0]
        except CorefnerError as error:
            yield error
            continue
        if declared and record.clusters is None:
            record.clusters, record.mentions = [], []
        yield record


def split_documents(path: Path) -> Iterator[Lines]:
    lines: Lines = []
    has_words = False
    for number, raw in read_lines(path):
        line = raw.strip()
        if has_words and _NEWDOC.match(line):
            yield lines
            lines, has_words = [], False
        if line:
            lines.append((number, line))
            has_words = has_words or not line.startswith("#")
    if has_words:
        yield lines


def parse_document(path: Path, lines: Lines, field: str = "") -> tuple[Record, list[Offsets]]:
    """The record, and where each syntactic word is in its text.

    A mention's label is its type, or else the `field` of this name in `global.Entity`.
    """
    record = Record("", place=f"{path}:{lines[0][0]}")
    settings: dict[str, str] = {}
    rows: list[Row] = []
    for number, line in lines:
        if not line.startswith("#"):
            rows.append(_row(line, path, number))
        elif match := _NEWDOC.match(line):
            record.id = (match[1] or "").strip() or None
        elif match := _SETTING.match(line):
            settings[match[1]] = match[2].strip()
    paragraphs = [number for number, line in lines if _NEWPAR.match(line)]
    record.text, words = _text(rows, paragraphs, path)
    record.domain = settings.get("meta::genre")
    fields = settings.get("global.Entity", "").split("-")
    if field and field not in fields:
        raise CorefnerError(f'{record.place}: "global.Entity" declares no {field}')
    if found := _mentions(rows, path, fields.index(field) if field else 1):
        groups: dict[str, list[Bounds]] = {}
        for name, bounds, _ in found:
            groups.setdefault(name, []).append(bounds)
        record.clusters = to_clusters(groups.values(), words)
        record.mentions = by_position(Entity(*to_offsets(b, words), label) for _, b, label in found)
    elif "global.Entity" in settings:
        record.clusters, record.mentions = [], []
    return record, words


def _row(line: str, path: Path, number: int) -> Row:
    columns = line.split("\t")
    if len(columns) != 10:
        raise CorefnerError(
            f"{path}:{number}: expected 10 columns with tabs between them, found {len(columns)}"
        )
    match = _ID.fullmatch(columns[0].strip())
    if not match:
        raise CorefnerError(f'{path}:{number}: "{columns[0]}" is no word number')
    if not columns[1].strip():
        raise CorefnerError(f"{path}:{number}: the word is empty")
    misc = columns[9].strip().split("|")
    return Row(number, columns[1].strip(), misc, int(match[1]), match[2], int(match[3] or 0))


def _text(rows: list[Row], paragraphs: list[int], path: Path) -> tuple[str, list[Offsets]]:
    rows = [row for row in rows if row.kind != "."]
    ahead = paragraphs[::-1]
    parts: list[str] = []
    words: list[Offsets] = []
    gap = ""
    i = length = 0
    while i < len(rows):
        token = rows[i]
        members = rows[i + 1 : i + 2 + token.last - token.number] if token.kind else [token]
        numbers = [None if row.kind else row.number for row in members]
        if token.kind and (numbers[:1], numbers[-1:]) != ([token.number], [token.last]):
            raise CorefnerError(f"{path}:{token.line}: this multiword token lacks its words")
        i += 1 + len(members) if token.kind else 1
        breaks = "NewPar=Yes" in token.misc
        while ahead and ahead[-1] < token.line:
            breaks = bool(ahead.pop())
        gap = "\n\n" if breaks and parts else gap
        parts += [gap, token.form]
        start, length = length + len(gap), length + len(gap) + len(token.form)
        if "".join(row.form for row in members) == token.form:
            for row in members:
                words.append((start, start + len(row.form)))
                start += len(row.form)
        else:  # "du" for "de le": each word stands for the whole token
            words += [(start, length)] * len(members)
        gap = "" if "SpaceAfter=No" in token.misc + members[-1].misc else " "
    return "".join(parts), words


def _mentions(rows: list[Row], path: Path, field: int) -> list[tuple[str, Bounds, str]]:
    """Each mention's entity, words and label. One that is only empty nodes has no text: it goes."""
    brackets = Brackets(path)
    pieces: dict[str, list[list[Bounds]]] = {}
    found = []
    count = 0
    for row in rows:
        first, count = count, count + (row.kind is None)
        value = "".join(item[7:] for item in row.misc if item.startswith("Entity="))
        marks = _MARK.findall(value)
        if _MARK.sub("", value) or not all(opens or closes for opens, _, closes in marks):
            raise CorefnerError(f'{path}:{row.line}: cannot read the brackets of "Entity={value}"')
        for opens, body, closes in marks:
            values = body.split("-")
            name, label = values[0], "".join(values[field : field + 1])
            if opens:
                brackets.open(name, first, row.line, label)
            if not closes:
                continue
            start, label = brackets.close(name, row.line)
            spans = [(start, count)]
            if piece := _PIECE.fullmatch(name):  # e7[1/2]: it runs from its first piece to its last
                name, number, total = piece.groups()
                begun = pieces.setdefault(name, [])
                if number == "1":
                    begun.append([])
                if not begun:
                    raise CorefnerError(f"{path}:{row.line}: {piece[0]} follows no first piece")
                begun[-1] += spans
                spans = begun.pop() if number == total else []
            if spans := [(start, end) for start, end in spans if start < end]:
                found.append((name, (spans[0][0], spans[-1][1]), label))
    brackets.check_closed()
    for name, begun in pieces.items():
        if begun:
            raise CorefnerError(f"{path}:{rows[0].line}: a mention of {name} lacks its last piece")
    return found
