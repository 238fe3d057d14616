"""What `annotate` and `build` read: one document for each paper that has a text."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..files.source import STDIN, Options
from ..records.record import NoAbstract, Record
from .fields import SERVICES
from .ids import Tally, is_whole_file, paper_id, printable
from .inputs import OnError, find_files, read_file

_DERIVED = tuple(f"{name}:" for name in (*SERVICES, "text"))


@dataclass
class LeftOut:
    count: int = 0
    first: str = ""  # its place

    def add(self, record: Record) -> None:
        self.count += 1
        self.first = self.first or record.place


class Papers:
    """Iterate once. The counts are complete after that."""

    def __init__(
        self,
        paths: Sequence[Path],
        on_error: OnError,
        options: Options | None = None,
        on_note: Callable[[str], None] | None = None,
        output: Path | None = None,
    ) -> None:
        self._find = partial(find_files, paths, on_error, output=output)
        self._read = partial(
            read_file, options=options or Options(), on_error=on_error, on_note=on_note
        )
        self.no_abstract, self.duplicates = LeftOut(), LeftOut()

    def __iter__(self) -> Iterator[Record]:
        with closing(Tally()) as tally:
            for path in self._find(tally):
                for record in self._read(path):
                    if isinstance(record, NoAbstract):
                        self.no_abstract.add(record)
                        continue
                    record.id = record.id or paper_id(record, path, tally)
                    record.domain = record.domain or _domain(path, record)
                    key = record.doi or (record.id if record.id.startswith(_DERIVED) else None)
                    if key and tally.add(key) > 1:
                        self.duplicates.add(record)
                    else:
                        yield record


def _domain(path: Path, record: Record) -> str | None:
    if path == STDIN or not path.is_file():
        return None
    if is_whole_file(record, path):
        return printable(path.parent.resolve().name) or None
    return printable((path.with_suffix("") if path.suffix.lower() == ".gz" else path).stem)
