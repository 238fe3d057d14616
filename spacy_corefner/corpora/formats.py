"""The formats that carry annotations, and how one is told from its first lines."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from ..errors import CorefnerError
from ..files.source import Source
from ..records import docbin
from ..records.record import Record
from . import brat, conll2003, conll2012, conllu, scierc

Items = Iterator[Record | CorefnerError]
# Each format's reader, and how its files' names end.
Formats = dict[str, tuple[Callable[[Source], Items], str]]


def _from_file(read: Callable[[Path], Items], source: Source) -> Items:
    """Run a reader that takes a path. What it says of a temporary copy is said of the source."""
    with source.as_file() as path:
        try:
            for item in read(path):
                if isinstance(item, Record):
                    item.place = item.place.replace(str(path), source.name)
                    yield item
                else:
                    yield CorefnerError(str(item).replace(str(path), source.name))
        except CorefnerError as error:
            raise CorefnerError(str(error).replace(str(path), source.name)) from error


ANNOTATED: Formats = {
    "spacy": (partial(_from_file, docbin.read), ".spacy"),
    "brat": (partial(_from_file, brat.read), ".ann"),
    "conllu": (partial(_from_file, conllu.read), ".conllu"),
    "conll2012": (partial(_from_file, conll2012.read), ".conll _conll"),
    "conll2003": (partial(_from_file, conll2003.read), ".iob .iob2 .bio .conll03"),
    "scierc": (partial(_from_file, scierc.read), ""),
}


def tell_corpus(source: Source, vague: bool) -> str | None:
    """`vague` says that the name of the file is no sign of a corpus."""
    lines = [line.strip() for line in source.head.split("\n", 300)[:300] if line.strip()]
    if any(conll2012.BEGIN.match(line) for line in lines[:5]):
        return "conll2012"
    rows = [line for line in lines if not line.startswith("#")][:8]
    if rows and re.fullmatch(r"[01][-.\d]*(?:\t[^\t]+){9}", rows[0]):
        return "conllu"
    columns = [row.split() for row in rows]
    tagged = all(1 < len(row) < 10 and conll2003.TAG.fullmatch(row[-1]) for row in columns)
    if rows and (conll2003.DOCSTART.match(rows[0]) or (tagged and (len(rows) > 2 or not vague))):
        return "conll2003"
    return None
