"""Files as characters: gzip, byte order marks, and the errors of reading."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from ..errors import CorefnerError

# Bytes that are not UTF-8 are decoded to these, so that one bad line need not end a file.
SURROGATE = re.compile("[\ud800-\udfff]")


@contextmanager
def _open(path: Path, newline: str | None) -> Iterator[io.TextIOWrapper]:
    try:
        with ExitStack() as stack:
            stream: Any = stack.enter_context(path.open("rb"))
            if stream.peek(2).startswith(b"\x1f\x8b"):
                stream = stack.enter_context(gzip.open(stream))
            head = stream.peek(4096)[:4096]
            if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                encoding, errors = "utf-16", "surrogatepass"
            elif b"\0" in head or head.startswith(b"%PDF-"):
                raise _binary(path)
            else:
                encoding, errors = "utf-8-sig", "surrogateescape"
            yield stack.enter_context(io.TextIOWrapper(stream, encoding, errors, newline))
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise CorefnerError(f"{path}: the gzip file is damaged or cut short") from error
    except UnicodeDecodeError as error:
        raise CorefnerError(f"{path}: the UTF-16 text is damaged or cut short") from error
    except OSError as error:
        raise CorefnerError(f"{path}: {error.strerror or error}") from error


def _binary(path: Path) -> CorefnerError:
    return CorefnerError(f"{path}: this is a binary file; save its text as UTF-8")


def read_text(path: Path) -> str:
    """The whole file, with its line ends as they are and without its byte order mark."""
    with _open(path, newline="") as file:
        text = file.read()
    if "\0" in text:
        raise _binary(path)
    if bad := SURROGATE.search(text):
        check_decoded(bad[0], path, text.count("\n", 0, bad.start()) + 1)
    return text


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Numbered lines without their ends. Pass each to `check_decoded` before using it."""
    with _open(path, newline=None) as file:
        for number, line in enumerate(file, 1):
            # Files that were joined with `cat` have marks in the middle.
            yield number, line.removesuffix("\n").removeprefix("\ufeff")


def check_decoded(line: str, path: Path, number: int) -> None:
    if SURROGATE.search(line):
        raise CorefnerError(f"{path}:{number}: this is not UTF-8; save the file as UTF-8")
