"""A call from Python: its messages become warnings, and its errors speak of arguments."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from ..errors import CorefnerError, UsageError
from .messages import SHOWN, Messages, NothingToWrite, describe_os_error, in_python

PathName = str | PathLike[str]


class _Warnings(Messages):
    """Holds the warnings until the call ends, so that one made an error cannot cut a build off."""

    def __init__(self, verbose: bool) -> None:
        super().__init__()
        self.progress = verbose
        self.held: list[str] = []

    def tell(self, message: str) -> None:
        if self.progress:
            print(in_python(message), file=sys.stderr)

    def warn(self, message: str) -> None:
        self.held.append(in_python(message))

    def skip(self, error: CorefnerError) -> None:
        super().skip(CorefnerError(in_python(error)))

    def duplicate(self, message: str) -> None:
        super().duplicate(in_python(message))


@contextmanager
def call(verbose: bool = False) -> Iterator[Messages]:
    messages = _Warnings(verbose)
    skipped = messages.summary.skipped
    try:
        yield messages
    except CorefnerError as error:
        cause = f"; {skipped[0]}" if skipped and isinstance(error, NothingToWrite) else ""
        raise CorefnerError(in_python(error) + cause) from error.__cause__
    except OSError as error:
        raise CorefnerError(describe_os_error(error)) from error
    lines = [f"skipped {line}" for line in skipped[:SHOWN]]
    if skipped[SHOWN:]:
        lines.append(f"skipped {len(skipped):,} in all, which `graph.summary.skipped` lists")
    for line in (*lines, *messages.held):
        warnings.warn(line, stacklevel=4)


def as_path(path: PathName) -> Path:
    if not isinstance(path, str | PathLike):
        raise UsageError(f"path must be a file's path, not {type(path).__name__}")
    return Path(path).expanduser()
