"""From paths to records: which files there are, and what each one holds."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, nullcontext
from os.path import isdir, realpath
from pathlib import Path

from ..corpora import brat
from ..errors import CorefnerError
from ..files.source import STDIN, UNDECODED, Options, Source, open_source
from ..records.record import NoAbstract, Record
from .fields import hints
from .formats import FORMATS, tell_format
from .ids import Tally, identified

OnError = Callable[[CorefnerError], None]
OnNote = Callable[[str], None]
# What Windows, macOS and Office leave in folders, besides hidden files.
_LITTER = (".", "~$", "__MACOSX", "Thumbs.db", "desktop.ini")
_GRAPHS = (".duckdb", ".duckdb.wal", ".duckdb.tmp")


def read_inputs(
    paths: Sequence[Path], on_error: OnError, format: str | None = None
) -> Iterator[Record]:
    """Stream every record of a corpus. Whatever is skipped goes to `on_error`."""
    with closing(Tally()) as tally:
        for path in find_files(paths, on_error, tally):
            records = read_file(path, Options(format), on_error)
            yield from identified(records, path, tally, is_corpus=True)


def read_file(
    file: Path | Source, options: Options, on_error: OnError, on_note: OnNote = lambda note: None
) -> Iterator[Record]:
    count, missing, last, damaged = 0, 0, "", False
    try:
        with open_source(file, options) if isinstance(file, Path) else nullcontext(file) as source:
            source.marks_undecoded = True
            read, _ = FORMATS[options.format or tell_format(source)]
            for item in read(source):
                count, missing = count + 1, missing + isinstance(item, NoAbstract)
                if isinstance(item, CorefnerError):
                    on_error(item)
                elif source.undecoded and ascii(UNDECODED)[1:-1] in ascii(vars(item)):
                    damaged = True
                    on_error(CorefnerError(f"{item.place}: {source.not_text}"))
                else:
                    last = item.place
                    yield item
    except CorefnerError as error:
        on_error(CorefnerError(f"{error}; the last record read is at {last}") if last else error)
        return
    if source.undecoded and not damaged:  # between records, or in a field that is not read
        on_error(source.error(source.undecoded, source.not_text))
    for note in sorted({*source.notes, *hints(source)}):
        on_note(f"{source.name}: {note}")
    if missing == count:
        fix = "export again with abstracts included, or name their field with --text-field"
        cause = f"no record has an abstract (of {count:,}); {fix}"
        on_error(source.error(None, cause if count else "this file holds no documents"))


def find_files(
    paths: Sequence[Path], on_error: OnError, tally: Tally, output: Path | None = None
) -> Iterator[Path]:
    """Each file once, though it be named by itself and again through its folder."""
    # What this run writes. It is not even opened, as closing it would drop DuckDB's lock.
    written = re.compile(re.escape(realpath(output or "/dev/stdout")) + r"(\.wal|\.tmp/.*)?")
    for path in _without_brat_parts(paths):
        files = [path]
        if path != STDIN and isdir(path):  # noqa: PTH112 (Path's raises for a long name)
            files = [f for f in _walk(path, on_error, set()) if not written.fullmatch(realpath(f))]
        if not files:
            on_error(CorefnerError(f"{path}: this folder has no files"))
        yield from (file for file in files if tally.add(realpath(file)) == 1)


def _walk(folder: Path, on_error: OnError, visited: set[str]) -> Iterator[Path]:
    visited.add(realpath(folder))
    try:
        for entry in _without_brat_parts(sorted(folder.iterdir())):
            if entry.name.startswith(_LITTER) or entry.name.endswith(_GRAPHS):
                continue
            if entry.is_file():
                yield entry
            elif not entry.is_dir():
                on_error(CorefnerError(f"{entry}: this is a broken link, or not a regular file"))
            elif realpath(entry) not in visited:  # as it may be, through a link
                yield from _walk(entry, on_error, visited)
    except OSError as error:
        on_error(CorefnerError(f"{folder}: {error.strerror}"))


def _without_brat_parts(paths: Sequence[Path]) -> list[Path]:
    """A text is read with its `.ann` file, and brat's settings hold no documents."""
    texts = {path.with_suffix(".txt") for path in paths if path.suffix == ".ann"}
    return [path for path in paths if path not in texts and path.name not in brat.SETTINGS]
