"""Arguments, checks and messages that several subcommands share."""

import argparse
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from spacy_corefner.errors import CorefnerError
from spacy_corefner.formats import read_inputs
from spacy_corefner.records import Record


def add_annotation_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "inputs",
        nargs="+",
        type=Path,
        metavar="INPUT",
        help="a text file, document records (.jsonl or .jsonl.gz), a .spacy file, "
        "or a folder of them",
    )
    parser.add_argument(
        "--model",
        default="science",
        metavar="M",
        help="science (the default), general, an installed spaCy pipeline, a pipeline's folder, "
        "or none to take the entities and clusters that the input carries",
    )
    parser.add_argument(
        "--workers",
        type=at_least(1),
        metavar="N",
        help="run the model in N processes of one thread each, at most one a core "
        "(default: this process alone)",
    )
    parser.add_argument(
        "--max-length",
        type=at_least(1),
        metavar="N",
        help="accept texts of up to N characters (default: 1000000)",
    )


def at_least(minimum: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if int(text) < minimum:
            raise argparse.ArgumentTypeError(f"must be {minimum} or more")
        return int(text)

    return number


def check_paths(inputs: Sequence[Path], output: Path | None) -> None:
    """Refuse, before any work is done, a missing input or an output that would replace one."""
    for path in inputs:
        if not path.exists():
            raise CorefnerError(f"{path}: no such file or folder")
    if output is None or not output.exists():
        return
    if output.is_dir():
        raise CorefnerError(f"{output}: this is a folder; give a file name")
    for path in inputs:
        if path.samefile(output):
            raise CorefnerError(f"{output}: this file is an input; write to another place")
        # By identity, because either name may be a link.
        if any(file.exists() and file.samefile(output) for file in path.rglob("*")):
            raise CorefnerError(
                f"{output}: this file is in the input folder {path}; write to another place"
            )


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


class Inputs:
    """The documents that `add_annotation_options`' arguments name, one for each paper."""

    def __init__(self, args: argparse.Namespace, skipped: Skipped) -> None:
        self._records = read_inputs(args.inputs, skipped)
        self._duplicates = 0

    def __iter__(self) -> Iterator[Record]:
        seen = set()
        for record in self._records:
            if record.doi and record.doi in seen:
                self._duplicates += 1
            else:
                seen.add(record.doi)
                yield record

    def summarise(self) -> None:
        """Say what was left out without being an error. Call it once the records are read."""
        if self._duplicates:
            tell(f"left out: duplicates {self._duplicates:,}")
