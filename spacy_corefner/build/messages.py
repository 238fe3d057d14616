"""What a run tells its user."""

import sys
from collections.abc import Sequence
from pathlib import Path

from ..errors import CorefnerError


def tell(message: object) -> None:
    """Print one line on stderr, without breaking a progress bar."""
    from tqdm import tqdm

    tqdm.write(" ".join(["corefner:", *str(message).splitlines()]), file=sys.stderr)


class Skipped:
    """Reports each input that has to be skipped, and counts them for the exit status."""

    def __init__(self) -> None:
        self.count = 0

    def __call__(self, error: CorefnerError) -> None:
        self.count += 1
        tell(error)

    @property
    def note(self) -> str:
        return f" ({self.count:,} skipped)" if self.count else ""

    def nothing_left(self, inputs: Sequence[Path]) -> int:
        """The end of a run that has no document to write."""
        if not self.count:
            tell(f"{', '.join(map(str, inputs))}: no documents, so nothing was written")
        return 1
