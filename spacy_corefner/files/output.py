"""Writing a file whole or not at all."""

import os
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from ..errors import CorefnerError


def check_not_input(output: Path, inputs: Sequence[Path]) -> None:
    """Refuse an output that would replace one of the inputs, or a file in one of their folders."""
    if output.is_file() and any(output.resolve().is_relative_to(p.resolve()) for p in inputs):
        raise CorefnerError(f"{output}: this file is one of the inputs; write to another place")


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Give a temporary path, with the same suffix, that replaces `path` if the block succeeds."""
    if path.is_dir():
        raise CorefnerError(f"{path}: this is a folder; give a file name")
    if path.exists() and not path.is_file():  # a device or a pipe, which must not be replaced
        yield path
        return
    target = Path(os.path.realpath(path))
    temporary = target.with_name(f".corefner-{secrets.token_hex(6)}{path.suffix}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        # A folder that cannot be written to should fail before the work is done, not after.
        temporary.touch()
        temporary.unlink()
    except OSError as error:
        raise CorefnerError(f"{path}: cannot write here: {error.strerror}") from error
    try:
        yield temporary
        if target.exists():
            temporary.chmod(target.stat().st_mode)
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)
