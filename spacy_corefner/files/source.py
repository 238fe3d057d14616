"""A file or a pipe, gzipped or not, as bytes and as text."""

import gzip
import io
import json
import re
import shutil
import sys
import tempfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import filterfalse
from math import inf
from pathlib import Path
from typing import IO, Any

from charset_normalizer import from_bytes

from ..errors import CorefnerError
from .limits import LONGEST_RECORD, TOO_DENSE, TOO_LONG, largest_unpacked

STDIN = Path("-")
ZIP, OLD_OFFICE = b"PK\3\4", b"\xd0\xcf\x11\xe0"
_BLOCK = 1 << 17
_CONTROL = re.compile("[\0-\10\16-\31\34-\37]")
_NOT_TEXT = "this is a binary or damaged file; bring an export (RIS, BibTeX, CSV), a PDF or text"
# Given one byte to judge, the library takes the first encoding that fits. If it may judge the
# language, it takes short files for Chinese.
_first_fit = partial(from_bytes, steps=1, chunk_size=1, threshold=inf, preemptive_behaviour=False)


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
    abstract_only: bool = False


class _Counted(io.RawIOBase):
    """Bytes as they are taken. Those that are unpacked may outgrow the packed only so far."""

    def __init__(self, stream: io.BufferedIOBase, packed: "_Counted | None" = None) -> None:
        self.stream, self.packed, self.size = stream, packed, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self.size += (size := self.stream.readinto(buffer))
        if self.packed and self.size > largest_unpacked(self.packed.size):
            raise OSError(f"{TOO_DENSE}; if it is sound, unpack it first")
        return size


class Source:
    """One input, which can be read once. Its first bytes can be looked at before that."""

    def __init__(self, path: Path, file: Any, options: Options) -> None:
        self.path, self.options = path, options
        self.name = "<stdin>" if path == STDIN else str(path)
        self.is_file = path != STDIN and path.is_file()
        # What the user should hear of, though it is no error, and how often it came up.
        self.notes: set[str] = set()
        self.counts: Counter[Any] = Counter()
        self._stream = io.BufferedReader(file, _BLOCK)
        self._is_gzip = self._stream.peek().startswith(b"\x1f\x8b")
        if self._is_gzip:
            unpacked = gzip.GzipFile(fileobj=(packed := _Counted(self._stream)))
            self._stream = io.BufferedReader(_Counted(unpacked, packed), _BLOCK)
        self.first_bytes = self._stream.peek()

    def error(self, line: int | None, cause: object) -> CorefnerError:
        return CorefnerError(f"{self.name}:{line}: {cause}" if line else f"{self.name}: {cause}")

    def stopped(self, line: int, cause: str) -> CorefnerError:
        return self.error(line, f"{cause}, so no record from here on was read")

    def _sample(self) -> bytes:
        """The first block that is not all ASCII. A pipe shows only its first."""
        with open_source(self.path) if self.is_file else nullcontext() as again:
            blocks = iter(partial(again._stream.read, _BLOCK), b"") if again else ()
            block = next(filterfalse(bytes.isascii, blocks), self.first_bytes)
        # A full block may end within a character; two ASCII bytes do not.
        whole = len(block) == _BLOCK and re.match(rb"(?s)(?:....)*..[\0-\x7f]{2}", block)
        return whole[0] if whole else block

    @cached_property
    def _encoding(self) -> str:
        unicode = json.detect_encoding(self.first_bytes).removesuffix("-sig")
        found = _first_fit(self._sample(), cp_isolation=[unicode, "cp1252"]).best()
        if self.options.encoding and not (found and found.bom):
            return self.options.encoding
        return found.encoding if found else unicode  # whose reading reports the line at fault

    @cached_property
    def head(self) -> str:
        """How the text starts. It is an error if this is no text."""
        head = self.first_bytes.decode(self._encoding, "replace")
        # A stray NUL is damage to one record. Compressed data has one byte in 256.
        if "\0" in head[:16] or len(_CONTROL.findall(head)) > len(head) / 20 + 1:
            raise self.error(None, _NOT_TEXT)
        if head.startswith("{\\rtf"):
            raise self.error(None, "this is rich text (RTF); save it as plain text")
        if self._encoding == "cp1252" and not self.options.encoding:
            self.notes.add("not UTF-8, so read as Windows-1252; if it is another, give --encoding")
        return re.sub("\r\n?", "\n", head.replace("\ufeff", ""))

    def _read(self, take: Callable[[IO[str]], str], newline: str | None = None) -> Iterator[str]:
        self.head  # noqa: B018 (it refuses what is not text)
        line = 1
        try:
            with io.TextIOWrapper(self._stream, self._encoding, newline=newline) as file:
                while piece := take(file):
                    line += piece.count("\n")
                    yield piece.removeprefix("\ufeff")  # files joined by `cat` have several
        except UnicodeDecodeError as error:
            bad = line + error.object[: error.start].count(b"\n")
            what = "this" if bad == line else f"line {bad}"
            name = self._encoding.upper().replace("_", "-")
            raise self.stopped(line, f"{what} is not {name} text (see --encoding)") from error

    def chunks(self) -> Iterator[str]:
        """Each ends after a tag, an item or a line, so that no pattern need span two."""

        def take(file: IO[str]) -> str:
            text = file.read(_BLOCK)
            while text[-1:] not in ">,\n" and len(text) < 2 * _BLOCK and (more := file.read(1)):
                text += more
            return text

        return self._read(take)

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered lines without their ends. Of one over the limit, enough to show that it is."""

        def take(file: IO[str]) -> str:
            line = rest = file.readline(LONGEST_RECORD + 2)
            while len(rest) > LONGEST_RECORD and not rest.endswith("\n"):
                rest = file.readline(LONGEST_RECORD + 2)
            return line

        return enumerate((line.removesuffix("\n") for line in self._read(take)), 1)

    def text(self) -> str:
        """The whole file, with its line ends as they are and without its byte order mark."""
        text = next(self._read(lambda file: file.read(LONGEST_RECORD + 2), ""), "")
        if len(text) > LONGEST_RECORD:
            raise self.error(None, TOO_LONG)
        if text.count("\0") > len(text) / 1000 + 1:
            raise self.error(None, _NOT_TEXT)
        return text

    @contextmanager
    def as_file(self) -> Iterator[Path]:
        """A plain file with these bytes, for a reader that needs one."""
        if self.is_file and not self._is_gzip:
            yield self.path
            return
        with tempfile.TemporaryDirectory(prefix="corefner-") as folder:
            with (copy := Path(folder, "input")).open("wb") as file:
                shutil.copyfileobj(self._stream, file)
            yield copy


@contextmanager
def open_source(path: Path, options: Options | None = None) -> Iterator[Source]:
    name = "<stdin>" if path == STDIN else path
    try:
        with nullcontext(sys.stdin.buffer) if path == STDIN else path.open("rb") as stream:
            yield Source(path, stream, options or Options())
    except (zlib.error, gzip.BadGzipFile, EOFError) as error:
        raise CorefnerError(f"{name}: the gzip file is damaged or cut short") from error
    except (OSError, UnicodeError) as error:
        raise CorefnerError(f"{name}: {getattr(error, 'strerror', None) or error}") from error


def read_text(path: Path) -> str:
    """A corpus's file. Its offsets leave no room for a guess at the encoding."""
    with open_source(path, Options(encoding="utf-8")) as source:
        return source.text()


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The numbered lines of a corpus's file."""
    with open_source(path, Options(encoding="utf-8")) as source:
        yield from source.lines()
