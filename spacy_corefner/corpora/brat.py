"""brat's standoff format: a `.txt` file, and its annotations in a `.ann` file beside it."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..errors import CorefnerError
from ..files.source import read_lines, read_text
from ..records.record import Entity, Offsets, Record
from .spans import by_position, in_order, longest

SETTINGS = ("annotation.conf", "visual.conf", "tools.conf", "kb_shortcuts.conf")
_SPAN = re.compile(r"(T\S+)\s+(\S+)\s+(\d{1,12} \d{1,12}(?:;\d{1,12} \d{1,12})*)(?:\s(.*))?")
_OTHER = re.compile(r"(?:[REAMN]\d\S*|#\S*|\*)\s+\S.*")
_CLUSTER_TYPE = re.compile(r"Cluster\d+")
_LINK_TYPE = re.compile(r"co-?ref.*|equiv.*|same.?as|alias|anaphor.*", re.IGNORECASE)


class _Span(NamedTuple):
    line: int
    label: str
    fragments: list[Offsets]
    quote: str

    @property
    def offsets(self) -> Offsets:
        return min(start for start, _ in self.fragments), max(end for _, end in self.fragments)


def read(path: Path) -> Iterator[Record]:
    yield read_document(path)


def read_document(path: Path) -> Record:
    """Clusters are spans of the types Cluster1, Cluster2..., or those that a link joins."""
    path = path.with_suffix(".ann") if path.suffix.lower() == ".txt" else path
    spans, links = _annotations(path)
    text = _matching_text(path, list(spans.values()))
    typed: dict[str, list[Offsets]] = {}
    entities = []
    for span in spans.values():
        if _CLUSTER_TYPE.fullmatch(span.label):
            typed.setdefault(span.label, []).append(span.offsets)
        else:
            entities.append(Entity(*span.offsets, span.label))
    groups = list(typed.values())
    for line, names in links:
        if unknown := [name for name in names if name not in spans]:
            raise CorefnerError(f"{path}:{line}: {unknown[0]} is not a span of this file")
        groups.append([spans[name].offsets for name in names])
    record = Record(text, ents=longest(entities), place=str(path))
    record.clusters = in_order(groups) or None
    if len(set(entities)) > len(record.ents or ()):
        record.mentions = by_position(entities)
    return record


def _annotations(path: Path) -> tuple[dict[str, _Span], list[tuple[int, list[str]]]]:
    spans: dict[str, _Span] = {}
    links = []
    for number, raw in read_lines(path):
        line = raw.strip()
        if match := _SPAN.fullmatch(line):
            if match[1] in spans:
                raise CorefnerError(f"{path}:{number}: {match[1]} is defined twice")
            pairs = (fragment.split() for fragment in match[3].split(";"))
            fragments = [(int(start), int(end)) for start, end in pairs]
            spans[match[1]] = _Span(number, match[2], fragments, match[4] or "")
        elif _OTHER.fullmatch(line):
            _, kind, *arguments = line.split()
            if line[0] in "R*" and _LINK_TYPE.fullmatch(kind):
                links.append((number, [argument.rpartition(":")[2] for argument in arguments]))
        elif line:
            raise CorefnerError(
                f'{path}:{number}: expected an annotation such as "T1<tab>Label 0 4<tab>text"'
            )
    return spans, links


def _matching_text(path: Path, spans: list[_Span]) -> str:
    """The text that the offsets count. An editor may have changed its line ends since."""
    text = read_text(path.with_suffix(".txt"))
    for candidate in (text, text.replace("\r\n", "\n")):
        if all(_fits(span, candidate) for span in spans):
            return candidate
    span = next(span for span in spans if not _fits(span, text))
    start, end = span.offsets
    raise CorefnerError(
        f"{path}:{span.line}: characters {start} to {end} of the text are "
        f"{text[start:end][:40]!r}, not {span.quote[:40]!r}"
    )


def _fits(span: _Span, text: str) -> bool:
    if not all(start < end <= len(text) for start, end in span.fragments):
        return False
    found = " ".join(text[start:end] for start, end in span.fragments)
    return not span.quote or found.split() == span.quote.split()
