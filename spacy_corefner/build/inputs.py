"""A run's inputs: the checks before any work, and the papers, with word of what was left out."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..errors import CorefnerError
from ..files.source import STDIN
from ..readers.papers import Papers
from ..records.record import Record
from .messages import Messages
from .options import Options


def input_files(inputs: Iterable[object]) -> list[Path]:
    """The files and folders among them, if they can be listed. A missing one is refused."""
    paths = [each for each in inputs if isinstance(each, Path)] if isinstance(inputs, list) else []
    for path in paths:
        if path != STDIN and not os.path.exists(path):  # noqa: PTH110 (Path's raises for a long name)
            is_text = " " in str(path) and not path.suffix[1:].isalnum()
            hint = '; a text goes in a file, or in a record such as {"text": ...}' * is_text
            raise CorefnerError(f"{str(path)[:300]}: no such file or folder{hint}")
    # With `- < a.jsonl`, that file is an input too.
    return [Path("/dev/stdin") if path == STDIN else path for path in paths]


def read_papers(
    inputs: Iterable[object],
    options: Options,
    messages: Messages,
    output: Path | None,
    unique_ids: bool = False,
) -> Iterator[Record]:
    papers = Papers(
        inputs,
        messages.skip,
        options,
        messages.warn,
        output,
        on_duplicate=messages.duplicate,
        unique_ids=unique_ids,
    )
    yield from papers
    messages.summary.no_abstract = papers.no_abstract.count
    kinds = ("{} with no abstract", papers.no_abstract), ("duplicate {}", papers.duplicates)
    for kind, left in kinds:
        if left.count:
            records = kind.format("record" if left.count == 1 else "records")
            messages.warn(f"left out {left.count:,} {records} (first at {left.first})")
