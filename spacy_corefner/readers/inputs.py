"""From paths to records: which files there are, and which reader each one needs."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from ..corpora import brat, conll2003, conll2012, conllu, scierc
from ..errors import CorefnerError
from ..files.source import STDIN, Options, Source, open_source
from ..records import docbin
from ..records.record import NoAbstract, Record
from . import bibtex, json_papers, pdf, table, tagged, xml_papers
from .fields import hints
from .ids import Tally, corpus_id
from .sniff import tell_format

OnError = Callable[[CorefnerError], None]
Items = Iterator[Record | CorefnerError]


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


FORMATS: dict[str, Callable[[Source], Items]] = {
    "text": lambda source: iter([Record(source.text(), place=source.name)]),
    "csv": table.read_csv,
    "xlsx": table.read_workbook,
    "ris": partial(tagged.read, tagged.RIS),
    "medline": partial(tagged.read, tagged.MEDLINE),
    "wos": partial(tagged.read, tagged.WOS),
    "endnote": partial(tagged.read, tagged.ENDNOTE),
    "bibtex": bibtex.read,
    "xml": xml_papers.read,
    "jsonl": json_papers.read,
    "parquet": json_papers.read_parquet,
    "pdf": pdf.read,
    "spacy": partial(_from_file, docbin.read),
    "brat": partial(_from_file, brat.read),
    "conllu": partial(_from_file, conllu.read),
    "conll2012": partial(_from_file, conll2012.read),
    "conll2003": partial(_from_file, conll2003.read),
    "scierc": partial(_from_file, scierc.read),
}
# What Windows, macOS and Office leave in folders, besides hidden files.
_LITTER = (".", "~$", "__MACOSX", "Thumbs.db", "desktop.ini")
_GRAPHS = (".duckdb", ".duckdb.wal", ".duckdb.tmp")


def read_inputs(
    paths: Sequence[Path], on_error: OnError, format: str | None = None
) -> Iterator[Record]:
    """Stream every record of a corpus. Whatever is skipped goes to `on_error`."""
    with closing(Tally()) as tally:
        for path in find_files(paths, on_error, tally):
            for record in read_file(path, Options(format), on_error):
                record.id = record.id or corpus_id(record, path, tally)
                yield record


def read_file(
    path: Path, options: Options, on_error: OnError, on_note: Callable[[str], None] | None = None
) -> Iterator[Record]:
    for item in _read_file(path, options, on_note):
        if isinstance(item, CorefnerError):
            on_error(item)
        else:
            yield item


def _read_file(path: Path, options: Options, on_note: Callable[[str], None] | None) -> Items:
    records = missing = 0
    try:
        with open_source(path, options) as source:
            for item in FORMATS[options.format or tell_format(source)](source):
                records += 1
                missing += isinstance(item, NoAbstract)
                yield item
    except CorefnerError as error:
        yield error
        return
    if on_note:
        for note in sorted({*source.notes, *hints(source)}):
            on_note(f"{source.name}: {note}")
    if not records:
        yield source.error(None, "this file holds no documents")
    elif missing == records:
        yield source.error(
            None,
            f"no record has an abstract (of {records:,}); export again with abstracts included, "
            "or name their field with --text-field",
        )


def find_files(
    paths: Sequence[Path], on_error: OnError, tally: Tally, output: Path | None = None
) -> Iterator[Path]:
    """Each file once, though it be named by itself and again through its folder."""
    # What this run writes. It is not even opened, as closing it would drop DuckDB's lock.
    written = os.path.realpath(output or "/dev/stdout")
    for path in _without_brat_parts(paths):
        if path != STDIN and not os.path.exists(path):  # noqa: PTH110 (Path's raises for a long name)
            on_error(CorefnerError(f"{path}: no such file or folder"))
        elif path == STDIN or not path.is_dir():
            yield from [path] if tally.add(os.path.realpath(path)) == 1 else ()
        else:
            empty = True
            for file in _walk(path, on_error, set()):
                real = os.path.realpath(file)
                if real in (written, f"{written}.wal") or real.startswith(f"{written}.tmp/"):
                    continue
                empty = False
                if tally.add(real) == 1:
                    yield file
            if empty:
                on_error(CorefnerError(f"{path}: this folder has no files"))


def _walk(folder: Path, on_error: OnError, visited: set[Path]) -> Iterator[Path]:
    if folder.resolve() in visited:  # through a link
        return
    visited.add(folder.resolve())
    try:
        entries = sorted(folder.iterdir())
    except OSError as error:
        on_error(CorefnerError(f"{folder}: {error.strerror}"))
        return
    for entry in _without_brat_parts(entries):
        if entry.name.startswith(_LITTER) or entry.name.endswith(_GRAPHS):
            continue
        if entry.is_dir():
            yield from _walk(entry, on_error, visited)
        elif entry.is_file():
            yield entry
        else:
            on_error(CorefnerError(f"{entry}: this is a broken link, or not a regular file"))


def _without_brat_parts(paths: Sequence[Path]) -> list[Path]:
    """A text is read with its `.ann` file, and brat's settings hold no documents."""
    texts = {path.with_suffix(".txt") for path in paths if path.suffix == ".ann"}
    return [path for path in paths if path not in texts and path.name not in brat.SETTINGS]
