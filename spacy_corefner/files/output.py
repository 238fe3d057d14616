"""Writing a file whole or not at all, and never over one that must stay."""

import errno
import os
import re
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from ..errors import CorefnerError

_HEAD = 1 << 16
_OF_WRITING = (errno.ENOSPC, errno.EFBIG, errno.EDQUOT, errno.EIO)


class Kind(NamedTuple):
    called: str
    start: bytes  # a pattern for how such a file starts
    suffix: str | None = None


# A file is of the first kind that fits. The last three are only ever read.
KINDS = {
    "graph": Kind("a graph", rb".{8}DUCK"),
    "parquet": Kind("a Parquet table", rb"PAR1", ".parquet"),
    "spacy": Kind("a DocBin", rb"\x78[\x01\x9c\xda]", ".spacy"),
    "html": Kind("a web page", rb"(?i:\s*<(!doctype )?html)", ".html"),
    "graphml": Kind("GraphML", rb"<\?xml[^>]*>\s*<graphml", ".graphml"),
    "turtle": Kind("Turtle", rb"@prefix", ".ttl"),
    "jsonl": Kind("concept records", rb'\{"id": "\w+", "name": [^\n]*"aliases": \[', ".jsonl"),
    "vosviewer": Kind("a VOSviewer map", rb'\{"network": \{"items"', ".json"),
    "ris": Kind("a saved list of papers", rb"TY  - JOUR\r\nDP  - corefner\r"),
    "scores": Kind("scores", rb'\{\s+"version": \d+,\s+"documents"', ".json"),
    "records": Kind("document records", rb'\s*[\[{].*?"(text|abstract)"\s*:', ".jsonl"),
    "csv": Kind(
        "an exported table",
        rb"(concept|term|id),name,label,|id,title,doi,year,source,domain\r|(id:|:START_)ID\(|"
        rb"doc,title,doi,year,source,domain,\w+,\w+,authors,keywords,abstract\r|shared_papers,",
        ".csv",
    ),
    "terms": Kind("a list of terms", rb"\W?name\W+type\W+hide\W+synonyms", ".csv"),
    "references": Kind("references", rb"\s*TY  - "),
    "papers": Kind("a table of papers", rb'(?i:([^\n]*[,;\t|])?"?(title|abstract|text|AB)\b)'),
    "binary": Kind("data of another kind", rb"%PDF|PK\x03\x04|[^\0]*\0"),
}


def check_output(path: Path, kind: str, inputs: Sequence[Path] = ()) -> None:
    """Refuse to replace an input, or a file that is not of this kind."""
    if path.is_dir():
        raise CorefnerError(f"{path}: this is a folder; give a file name")
    if not path.is_file():
        return
    for given in filter(os.path.exists, inputs):
        if given.samefile(path):
            raise CorefnerError(f"{path}: this file is an input; write to another place")
        # By identity, because either name may be a link.
        if any(file.exists() and file.samefile(path) for file in given.rglob("*")):
            raise CorefnerError(
                f"{path}: this file is in the input folder {given}; write to another place"
            )
    with path.open("rb") as file:
        head = file.read(_HEAD).removeprefix(b"\xef\xbb\xbf")
    found = next((name for name, each in KINDS.items() if re.match(each.start, head, re.S)), None)
    # What the content leaves open, the name settles.
    if found == kind or not (found or (head and path.suffix.lower() != KINDS[kind].suffix)):
        return
    holds = KINDS[found].called if found else "something else"
    raise CorefnerError(
        f"{path}: this file holds {holds}, and would be replaced by {KINDS[kind].called}; "
        "write to another place, or delete it first"
    )


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Give a temporary path, with the same suffix, that replaces `path` if the block succeeds."""
    if path.is_dir():
        raise CorefnerError(f"{path}: this is a folder; give a file name")
    if path.exists() and not path.is_file():  # a device or a pipe, which must not be replaced
        with _naming(path):
            yield path
        return
    target = Path(os.path.realpath(path))
    with draft_of(path) as draft:
        yield draft
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """A free name beside `path`. It goes when the block ends, or after a kill with the next one."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f"{_prefix(target)}{secrets.token_hex(6)}{path.suffix}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        clear_drafts(path)
        # A folder that cannot be written to should fail before the work is done, not after.
        draft.touch()
        draft.unlink()
    except OSError as error:
        raise CorefnerError(f"{path}: cannot write here: {error.strerror}") from error
    try:
        with _naming(path):
            yield draft
    except FileNotFoundError as error:
        if str(error.filename) != str(draft):
            raise
        raise CorefnerError(f"{path}: another process is writing this file") from error
    finally:
        _remove(target.parent, draft.stem)


def clear_drafts(path: Path) -> None:
    """Remove what a writer of `path` had in hand when it was killed."""
    target = Path(os.path.realpath(path))
    _remove(target.parent, _prefix(target))


def _prefix(target: Path) -> str:
    return f".corefner-{sha256(os.fsencode(target.name)).hexdigest()[:8]}-"


def _remove(folder: Path, prefix: str) -> None:
    for file in folder.glob(f"{prefix}*"):
        if file.is_file():
            file.unlink(missing_ok=True)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """A write that fails, as on a full disk, does not say to which file."""
    try:
        yield
    except OSError as error:
        if error.errno not in _OF_WRITING:
            raise
        raise CorefnerError(f"{path}: cannot write: {error.strerror}") from error
