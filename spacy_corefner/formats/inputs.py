"""From paths to records: which files there are, and which reader each one needs."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from ..errors import CorefnerError
from ..records import Record
from . import brat, conll2003, conll2012, conllu, docbin, jsonl, scierc, text
from .files import read_lines

OnError = Callable[[CorefnerError], None]

FORMATS: dict[str, Callable[[Path], Iterator[Record | CorefnerError]]] = {
    "text": text.read,
    "jsonl": jsonl.read,
    "spacy": docbin.read,
    "brat": brat.read,
    "conllu": conllu.read,
    "conll2012": conll2012.read,
    "conll2003": conll2003.read,
    "scierc": scierc.read,
}
# The formats that a name may stand for, by how it ends. The content chooses between them.
_ENDINGS = {
    (".txt", ".text", ".md"): ("text",),
    (".jsonl", ".ndjson", ".json", ".jsonlines"): ("jsonl", "scierc"),
    (".spacy",): ("spacy",),
    (".ann",): ("brat",),
    (".conllu",): ("conllu",),
    (".conll", "_conll"): ("conll2012", "conllu", "conll2003"),
    (".iob", ".iob2", ".bio", ".conll03"): ("conll2003",),
}
_READ = ".txt, .md, .jsonl, .spacy, .ann, .conllu and .conll files"


def read_inputs(
    paths: Sequence[Path], on_error: OnError, format: str | None = None
) -> Iterator[Record]:
    """Stream the records of files and folders. Whatever is skipped goes to `on_error`.

    A record that has no id gets its file's name, counted from the folder that was given, with its
    line or number if the file can hold several.
    """
    seen: set[str] = set()
    names: set[str] = set()
    for path, name in _files(paths, on_error):
        real = os.path.realpath(path)
        if real in seen:  # named by itself and again through its folder
            continue
        seen.add(real)
        name = real if name in names else name
        names.add(name)
        for item in _read_file(path, format):
            if isinstance(item, CorefnerError):
                on_error(item)
                continue
            item.id = item.id or item.doi
            if not item.id:
                where = name + item.place.removeprefix(str(path))
                item.id = os.fsencode(where).decode("utf-8", "backslashreplace")
            yield item


def _read_file(path: Path, format: str | None) -> Iterator[Record | CorefnerError]:
    try:
        items = FORMATS[format or _tell_format(path)](path)
        yield next(items, CorefnerError(f"{path}: this file holds no documents"))
        yield from items
    except CorefnerError as error:
        yield error
    except OSError as error:
        yield CorefnerError(f"{path}: {error.strerror or error}")


def _files(paths: Sequence[Path], on_error: OnError) -> Iterator[tuple[Path, str]]:
    for path in _without_brat_parts(paths):
        if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises for a name that is too long)
            on_error(CorefnerError(f"{path}: no such file or folder"))
        elif not path.is_dir():
            yield path, path.name
        else:
            empty = True
            folder = Path(path.resolve().name)
            for file in _walk(path, on_error, set()):
                empty = False
                yield file, (folder / file.relative_to(path)).as_posix()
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
        if entry.name.startswith("."):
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


def _tell_format(path: Path) -> str:
    name = path.name.lower().removesuffix(".gz")
    options = next((found for ends, found in _ENDINGS.items() if name.endswith(ends)), ())
    if len(options) == 1:
        return options[0]
    # Looking into a pipe would use up its first lines.
    content = _by_content(path) if path.is_file() else None
    if content and (not options or content in options):
        return content
    if options:
        return options[0]
    if "." not in name:
        return "text"
    raise CorefnerError(f"{path}: cannot read this kind of file; give {_READ}")


def _by_content(path: Path) -> str | None:
    for _, line in islice(read_lines(path), 200):
        line = line.strip()
        if conll2012.BEGIN.match(line):
            return "conll2012"
        *word, tag = line.split() or [""]
        if conll2003.DOCSTART.match(line) or (0 < len(word) < 9 and conll2003.TAG.fullmatch(tag)):
            return "conll2003"
        if not line or line.startswith("#"):
            continue
        if re.match(r'\{\s*"', line):
            tokens = re.search(r'"sentences"\s*:\s*\[\s*\[', line)
            has_text = re.search(r'"(?:text|abstract)"\s*:', line)
            return "scierc" if tokens and not has_text else "jsonl"
        return "conllu" if re.fullmatch(r"[01][-.\d]*(?:\t[^\t]+){9}", line) else None
    return None
