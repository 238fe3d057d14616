"""A file or a pipe as characters: gzip, encodings, and the errors of reading."""

import codecs
import io
import re
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import IO, Any

from ..errors import CorefnerError
from .limits import LONGEST_RECORD, TOO_LONG, inflate

STDIN = Path("-")
# Bytes that are not UTF-8 are decoded to these, so that one bad line need not end a file.
SURROGATE = re.compile("[\ud800-\udfff]")
_WINDOWS = {0xDC00 + b: bytes([b]).decode("cp1252", "replace") for b in range(128, 256)}
_HEAD = 1 << 17
_CONTROL = re.compile("[\1-\10\16-\31\34-\37]")
_INSTEAD = "bring a reference manager's export (RIS, BibTeX, CSV) or plain text"
_NOT_TEXT = {
    b"%PDF-": "this is a PDF; bring its text as a .txt file, or an export with abstracts "
    "(RIS, BibTeX, CSV) from your reference manager",
    b"\xd0\xcf\x11\xe0": "this is an old or locked Office file; save it as .xlsx, .csv or .txt",
    b"PK\3\4": "this is a zip archive or an Office document; unpack it, or save it as .xlsx, "
    ".csv or .txt",
    b"{\\rtf": "this is rich text (RTF); save it as plain text",
}


@dataclass(frozen=True)
class Options:
    """What the user has settled. Whatever is None is told from the file."""

    format: str | None = None
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    text_field: str | None = None
    id_field: str | None = None
    domain_field: str | None = None


class _Pieces(io.RawIOBase):
    def __init__(self, pieces: Iterator[bytes]) -> None:
        self._pieces = filter(None, pieces)
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        rest = self._rest or memoryview(next(self._pieces, b""))
        size = min(len(buffer), len(rest))
        buffer[:size], self._rest = rest[:size], rest[size:]
        return size


def _look_into(stream: IO[bytes], size: int) -> tuple[bytes, IO[bytes]]:
    """The first bytes, and a stream that still starts with them."""
    head = stream.read(size)
    rest = iter(partial(stream.read, _HEAD), b"") if len(head) == size else iter(())
    return head, io.BufferedReader(_Pieces(chain([head], rest)))


class Source:
    """One input, which can be read once. Its first bytes can be looked at before that."""

    def __init__(self, path: Path, stream: IO[bytes], options: Options) -> None:
        self.path, self.name, self.options = path, name_of(path), options
        # What the user should hear of, though it is no error.
        self.notes: set[str] = set()
        magic, stream = _look_into(stream, 2)
        self.gzipped = magic == b"\x1f\x8b"
        if self.gzipped:
            stream = io.BufferedReader(_Pieces(inflate(stream, self.name)))
        self.first_bytes, self.stream = _look_into(stream, _HEAD)

    def error(self, line: int | None, cause: object) -> CorefnerError:
        return CorefnerError(f"{self.name}:{line}: {cause}" if line else f"{self.name}: {cause}")

    @cached_property
    def _codec(self) -> tuple[str, str]:
        head = self.first_bytes
        if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
            return "utf-32", "strict"
        if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            return "utf-16", "strict"
        if self.options.encoding and not head.startswith(codecs.BOM_UTF8):
            return self.options.encoding, "strict"
        # Without a mark, English in UTF-16 has a zero in every other byte.
        even, odd = head[0:200:2], head[1:200:2]
        for encoding, high, low in (("utf-16-le", odd, even), ("utf-16-be", even, odd)):
            if high.count(0) > 0.8 * len(high) and 0 not in low:
                return encoding, "strict"
        return "utf-8", "surrogateescape"

    @cached_property
    def head(self) -> str:
        """How the text starts. It is an error if this is no text."""
        if self.first_bytes.startswith(tuple(_NOT_TEXT)):
            raise self.not_text()
        head = self.first_bytes.decode(self._codec[0], "replace")
        # A stray NUL is damage to one record. Compressed data has one byte in 256.
        if "\0" in head[:16] or len(_CONTROL.findall(head)) + head.count("\0") > len(head) / 20 + 1:
            raise self.not_text()
        return re.sub("\r\n?", "\n", head.replace("\ufeff", ""))

    def not_text(self) -> CorefnerError:
        causes = (text for magic, text in _NOT_TEXT.items() if self.first_bytes.startswith(magic))
        return self.error(None, next(causes, f"this is a binary file; {_INSTEAD}"))

    def characters(self, newline: str | None = None) -> IO[str]:
        """Pass what is read from this through `mend`."""
        self.head  # noqa: B018 (it refuses what is not text)
        return io.TextIOWrapper(self.stream, *self._codec, newline)

    def mend(self, text: str) -> str:
        if text.isascii() or not SURROGATE.search(text):
            return text
        self.notes.add("not UTF-8, so read as Windows-1252; if it is another, give --encoding")
        return text.translate(_WINDOWS)

    def chunks(self) -> Iterator[str]:
        file = self.characters()
        while chunk := file.read(_HEAD):
            yield self.mend(chunk)

    def lines(self, mend: bool = True) -> Iterator[tuple[int, str]]:
        """Numbered lines without their ends."""
        file = self.characters()
        for number, line in enumerate(iter(partial(file.readline, LONGEST_RECORD + 1), ""), 1):
            if len(line) > LONGEST_RECORD:
                raise self.error(number, f"{TOO_LONG}. The rest of the file was not read")
            # Files that were joined with `cat` have marks in the middle.
            line = line.removesuffix("\n").removeprefix("\ufeff")
            yield number, self.mend(line) if mend else line

    def text(self, mend: bool = True) -> str:
        """The whole file, with its line ends as they are and without its byte order mark."""
        text = self.characters(newline="").read(LONGEST_RECORD + 1)
        if len(text) > LONGEST_RECORD:
            raise self.error(None, TOO_LONG)
        if text.count("\0") > len(text) / 1000 + 1:
            raise self.not_text()
        return (self.mend(text) if mend else text).removeprefix("\ufeff")

    @contextmanager
    def as_file(self) -> Iterator[Path]:
        """A plain file with these bytes, for a reader that needs one."""
        if self.path != STDIN and self.path.is_file() and not self.gzipped:
            yield self.path
            return
        with tempfile.TemporaryDirectory(prefix="corefner-") as folder:
            with (copy := Path(folder, "input")).open("wb") as file:
                shutil.copyfileobj(self.stream, file)
            yield copy


def name_of(path: Path) -> str:
    return "<stdin>" if path == STDIN else str(path)


@contextmanager
def open_source(path: Path, options: Options | None = None) -> Iterator[Source]:
    name = name_of(path)
    try:
        with ExitStack() as stack:
            stream = sys.stdin.buffer if path == STDIN else stack.enter_context(path.open("rb"))
            yield Source(path, stream, options or Options())
    except zlib.error as error:
        raise CorefnerError(f"{name}: the gzip file is damaged or cut short") from error
    except UnicodeError as error:
        encoding = re.sub("charmap|-[lb]e$", "", getattr(error, "encoding", "")).upper()
        raise CorefnerError(
            f"{name}: the {encoding or 'encoded'} text is damaged or cut short; "
            "if it has another encoding, give that as --encoding"
        ) from error
    except OSError as error:
        raise CorefnerError(f"{name}: {error.strerror or error}") from error


def read_text(path: Path) -> str:
    """A corpus's file. Its offsets leave no room for a guess at the encoding."""
    with open_source(path) as source:
        text = source.text(mend=False)
    if bad := SURROGATE.search(text):
        check_decoded(bad[0], path, text.count("\n", 0, bad.start()) + 1)
    return text


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The numbered lines of a corpus's file. Pass each to `check_decoded` before using it."""
    with open_source(path) as source:
        yield from source.lines(mend=False)


def check_decoded(line: str, path: Path, number: int) -> None:
    if SURROGATE.search(line):
        raise CorefnerError(f"{path}:{number}: this is not UTF-8; save the file as UTF-8")
