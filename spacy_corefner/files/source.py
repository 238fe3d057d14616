"""A file or a pipe, gzipped or not, as bytes and as text."""

import codecs
import gzip
import io
import json
import re
import shutil
import sys
import tempfile
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import cached_property, partial
from math import inf
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from ..errors import CorefnerError
from .limits import LONGEST_RECORD, TOO_DENSE, TOO_LONG, largest_unpacked

STDIN = Path("-")
ZIP, OLD_OFFICE = b"PK\3\4", b"\xd0\xcf\x11\xe0"
_BLOCK = 1 << 17
_CONTROL = re.compile("[\0-\10\16-\31\34-\37]")
_NOT_TEXT = "this is a binary or damaged file; bring an export, a PDF or text, or give --encoding"
_WINDOWS = "not UTF-8, so read as Windows-1252; if it is another, give --encoding"
MAY_BE_CUT = "the last line has no end; if the file was cut short, its last record is not whole"
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
# Given one byte to judge, the library goes by the byte order mark, or by what fits. If it may
# judge the language, it takes short files for Chinese.
_recognise = partial(from_bytes, cp_isolation=_ENCODINGS, steps=1, chunk_size=1, threshold=inf)
# From the first byte that is not ASCII to the end of a character.
_SAMPLE = re.compile(rb"(?s)(?=[\x80-\xff])(?:(?:....)+?(?<![\xd8-\xdb])(?![\x80-\xbf])|.+)")
# Bytes that do not decode become this, which Unicode keeps for a program's own use.
UNDECODED = "\ufdd0"
codecs.register_error("corefner", lambda e: (UNDECODED, e.end))  # type: ignore[attr-defined]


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

    def __init__(self, path: Path, file: Any, options: Options) -> None:
        self.path, self.options = path, options
        self.name = "<stdin>" if path == STDIN else str(path)
        self.is_file = path != STDIN and path.is_file()
        # What the user should hear of, though it is no error, and how often it came up.
        self.notes: set[str] = set()
        self.counts: Counter[Any] = Counter()
        # Bytes that do not decode are an error, unless the caller will look for UNDECODED itself.
        self.marks_undecoded = False
        # The first line that did not decode, what to say of it, and whether the last has no end.
        self.undecoded, self.not_text, self.is_unended = 0, "", False
        self._stream = io.BufferedReader(file, _BLOCK)
        self.first_bytes = self._stream.peek()

    def place(self, line: int | None) -> str:
        return f"{self.name}:{line}" if line else self.name

    def error(self, line: int | None, cause: object) -> CorefnerError:
        return CorefnerError(f"{self.place(line)}: {cause}")

    def stopped(self, line: int, cause: str) -> CorefnerError:
        return self.error(line, f"{cause}, so no record from here on was read")

    def _encoding(self, data: bytes) -> str:
        """A byte order mark overrules the option. What nothing fits is reported as bad UTF-8."""
        sample, given = _SAMPLE.search(data), self.options.encoding
        unicode = json.detect_encoding(self.first_bytes).removesuffix("-sig")
        # UTF-16 needs no byte order mark, and then only its zeros tell it from UTF-8.
        settled = given or unicode.endswith(("-le", "-be"))
        found = _recognise(sample[0] if sample else b"").best()
        return found.encoding if found and (found.bom or not settled) else given or unicode

    @cached_property
    def head(self) -> str:
        """How the text starts. It is an error if this is no text."""
        head = self.first_bytes.decode(self._encoding(self.first_bytes), "replace")
        # A stray NUL is damage to one record. Compressed data has one byte in 256.
        if "\0" in head[:16] or len(_CONTROL.findall(head)) > len(head) / 20 + 1:
            raise self.error(None, _NOT_TEXT)
        if head.startswith("{\\rtf"):
            raise self.error(None, "this is rich text (RTF); save it as plain text")
        return re.sub("\r\n?", "\n", head.replace("\ufeff", ""))

    def chunks(self) -> Iterator[str]:
        """The text. Each chunk ends after a tag, an item or a line, so no pattern need span two."""
        self.head  # noqa: B018 (it refuses what is not text)
        line, rest, in_doubt = 1, "", True
        while block := self._stream.read(_BLOCK):
            ahead = self._stream.peek()
            if in_doubt:  # as ASCII fits every encoding
                encoding, in_doubt = self._encoding(block + ahead), block.isascii()
                decoder = codecs.getincrementaldecoder(encoding)("corefner")
            if encoding == "cp1252" and not (in_doubt or self.options.encoding):
                self.notes.add(_WINDOWS)
            text = rest + decoder.decode(block, not ahead)
            if not self.undecoded and UNDECODED in text:
                self.undecoded = line + text.count("\n", 0, text.index(UNDECODED))
                name = encoding.upper().replace("_", "-")
                self.not_text = f"this is not {name} text, or it is damaged (see --encoding)"
                if not self.marks_undecoded:
                    yield text.partition(UNDECODED)[0]
                    raise self.stopped(self.undecoded, self.not_text)
            end = (ahead and max(map(text.rfind, ">,\n")) + 1) or len(text)
            yield text[:end]
            line, rest = line + text.count("\n"), text[end:]

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered lines without their ends. Of one over the limit, enough to show that it is."""
        number, line = 1, ""
        for piece in (p for chunk in self.chunks() for p in io.StringIO(chunk, newline=None)):
            line += piece if len(line) <= LONGEST_RECORD else ""
            if piece.endswith("\n"):  # files joined by `cat` have several byte order marks
                yield number, line.removesuffix("\n").removeprefix("\ufeff")
                number, line = number + 1, ""
        self.is_unended = bool(line.strip())
        yield number, line.removeprefix("\ufeff")

    def text(self) -> str:
        """The whole file, with its line ends as they are and without its byte order mark."""
        text = ""
        for chunk in self.chunks():
            if len(text := text + chunk) > LONGEST_RECORD:
                raise self.error(None, TOO_LONG)
        if self.undecoded:
            raise self.error(self.undecoded, self.not_text)
        if text.count("\0") > len(text) / 1000 + 1:
            raise self.error(None, _NOT_TEXT)
        return text.removeprefix("\ufeff")

    @contextmanager
    def as_file(self) -> Iterator[Path]:
        """A plain file with these bytes, for a reader that needs one."""
        if self.is_file and not isinstance(self._stream.raw, gzip.GzipFile):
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
            source = Source(path, stream, options or Options())
            if not source.first_bytes.startswith(b"\x1f\x8b"):
                yield source
                return
            with source.as_file() as packed, _unpacked(packed) as file:
                yield Source(path, file, source.options)
    except (zlib.error, gzip.BadGzipFile, EOFError) as error:
        raise CorefnerError(f"{name}: the gzip file is damaged or cut short") from error
    except (OSError, UnicodeError) as error:
        raise CorefnerError(f"{name}: {getattr(error, 'strerror', None) or error}") from error


def _unpacked(path: Path) -> gzip.GzipFile:
    """It is read once beforehand, so that a damaged file or one over the limit gives no record."""
    with path.open("rb") as packed, gzip.open(packed) as file:
        while file.read(_BLOCK):
            if file.tell() > largest_unpacked(packed.tell()):
                raise OSError(f"{TOO_DENSE}; if it is sound, unpack it first")
    return gzip.GzipFile(path)


def read_text(path: Path) -> str:
    """A corpus's file. Its offsets leave no room for a guess at the encoding."""
    with open_source(path, Options(encoding="utf-8")) as source:
        return source.text()


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The numbered lines of a corpus's file."""
    with open_source(path, Options(encoding="utf-8")) as source:
        yield from source.lines()
