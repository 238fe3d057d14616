"""A file or a pipe, gzipped or not, as bytes and as text."""

import codecs
import gzip
import io
import math
import re
import sys
import tempfile
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import IO, Any

from charset_normalizer import from_bytes

from ..errors import CorefnerError
from .limits import LONGEST_RECORD, TOO_DENSE, TOO_LONG, largest_unpacked

STDIN = Path("-")
ZIP, OLD_OFFICE = b"PK\3\4", b"\xd0\xcf\x11\xe0"
_BLOCK, _PACKED = 1 << 17, 1 << 13  # the second is as far as gzip may read ahead
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_CONTROL = re.compile("[\0-\10\16-\31\34-\37]")
_NOT_TEXT = {
    OLD_OFFICE: "this is a locked or damaged workbook, or another Office file; save it as .xlsx",
    ZIP: "this is a damaged workbook, a zip archive or another Office file; unpack it, or save it "
    "as .xlsx, .csv, .pdf or .txt",
    b"{\\rtf": "this is rich text (RTF); save it as plain text",
    b"": "this is a binary or damaged file; bring an export (RIS, BibTeX, CSV), a PDF or plain "
    "text. If it is UTF-16 with no byte order mark, give --encoding utf-16-le",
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
    abstract_only: bool = False


class Source:
    """One input, which can be read once. Its first bytes can be looked at before that."""

    def __init__(self, path: Path, stream: IO[bytes], options: Options) -> None:
        self.path, self.options = path, options
        self.name = "<stdin>" if path == STDIN else str(path)
        # What the user should hear of, though it is no error, and how often it came up.
        self.notes: set[str] = set()
        self.counts: Counter[Any] = Counter()
        self._stream, self._ahead, self._taken = stream, stream.read(_BLOCK), 0
        self.gzipped = self._ahead.startswith(b"\x1f\x8b")
        plain = chain([self._ahead], iter(partial(stream.read, _BLOCK), b""))
        blocks = self._unpacked() if self.gzipped else plain
        self.first_bytes = next(blocks, b"")
        self._blocks = chain([self.first_bytes], blocks)

    def error(self, line: int | None, cause: object) -> CorefnerError:
        return CorefnerError(f"{self.name}:{line}: {cause}" if line else f"{self.name}: {cause}")

    def stopped(self, line: int, cause: str) -> CorefnerError:
        return self.error(line, f"{cause}, so no record from here on was read")

    def not_text(self) -> CorefnerError:
        return self.error(None, _NOT_TEXT[next(filter(self.first_bytes.startswith, _NOT_TEXT))])

    def read(self, size: int) -> bytes:
        """The packed bytes, which are counted as gzip takes them."""
        size = min(size, _PACKED)
        data = self._ahead[self._taken : self._taken + size]
        data += self._stream.read(size - len(data))
        self._taken += len(data)
        return data

    def _unpacked(self) -> Iterator[bytes]:
        with gzip.GzipFile(fileobj=self, mode="rb") as file:  # type: ignore[call-overload]
            while data := file.read(largest_unpacked(0) + 1):
                if file.tell() > largest_unpacked(self._taken - _PACKED):
                    raise self.error(None, f"{TOO_DENSE}; if it is sound, unpack it first")
                yield from (data[i : i + _BLOCK] for i in range(0, len(data), _BLOCK))

    def _encoding(self, block: bytes) -> str:
        # A full block may end within a character; two ASCII bytes do not.
        whole = len(block) == _BLOCK and re.match(rb"(?s)(?:....)*..[\0-\x7f]{2}", block)
        # With no sample to judge the language by, the first encoding that fits is the best.
        found = from_bytes(
            whole[0] if whole else block, 1, 1, math.inf, _ENCODINGS, preemptive_behaviour=False
        ).best()
        if self.options.encoding and not (found and found.bom):
            return self.options.encoding
        if found and found.encoding == "cp1252":
            self.notes.add("not UTF-8, so read as Windows-1252; if it is another, give --encoding")
        return found.encoding if found else "utf-8"  # whose decoder will name the line

    @cached_property
    def head(self) -> str:
        """How the text starts. It is an error if this is no text."""
        head = self.first_bytes.decode(self._encoding(self.first_bytes), "replace")
        # A stray NUL is damage to one record. Compressed data has one byte in 256.
        binary = "\0" in head[:16] or len(_CONTROL.findall(head)) > len(head) / 20 + 1
        if binary or self.first_bytes.startswith(tuple(filter(None, _NOT_TEXT))):
            raise self.not_text()
        return re.sub("\r\n?", "\n", head.replace("\ufeff", ""))

    def chunks(self, translate: bool = True) -> Iterator[str]:
        """The text in pieces. ASCII says nothing of the encoding, so the first other block does."""
        self.head  # noqa: B018 (it refuses what is not text)
        newlines = io.IncrementalNewlineDecoder(None, translate)
        decoder, line, rest = None, 1, ""
        for block in chain(self._blocks, [b""]):
            if decoder is None and (self.options.encoding or not block.isascii()):
                decoder = codecs.getincrementaldecoder(encoding := self._encoding(block))()
            try:
                text = decoder.decode(block, not block) if decoder else block.decode()
            except UnicodeDecodeError as error:
                good = error.object[: error.start].decode(encoding, "ignore")
                yield rest + newlines.decode(good)
                cause = f"this is not {encoding.upper().replace('_', '-')} text (see --encoding)"
                raise self.stopped(line + good.count("\n"), cause) from error
            line += text.count("\n")
            text = rest + newlines.decode(text, not block)
            # A piece ends after a tag, an item or a line, so that no pattern need span two.
            end = max(text.rfind(mark, -4096) for mark in ">,\n") + 1 if block else 0
            yield text[: end or None]
            rest = text[end:] if end else ""

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered lines without their ends. Of one over the limit, enough to show that it is."""
        number, rest = 1, ""
        for chunk in self.chunks():
            first, *lines = chunk.split("\n")
            *lines, rest = [rest + first if len(rest) <= LONGEST_RECORD else rest, *lines]
            # Files that were joined with `cat` have marks in the middle.
            yield from enumerate((line.removeprefix("\ufeff") for line in lines), number)
            number += len(lines)
        if rest:
            yield number, rest.removeprefix("\ufeff")

    def text(self) -> str:
        """The whole file, with its line ends as they are and without its byte order mark."""
        text = ""
        for chunk in self.chunks(translate=False):
            if len(text := text + chunk) > LONGEST_RECORD:
                raise self.error(None, TOO_LONG)
        if text.count("\0") > len(text) / 1000 + 1:
            raise self.not_text()
        return text.removeprefix("\ufeff")

    @contextmanager
    def as_file(self) -> Iterator[Path]:
        """A plain file with these bytes, for a reader that needs one."""
        if self.path != STDIN and self.path.is_file() and not self.gzipped:
            yield self.path
            return
        with tempfile.TemporaryDirectory(prefix="corefner-") as folder:
            with (copy := Path(folder, "input")).open("wb") as file:
                file.writelines(self._blocks)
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
