"""Arguments, checks and messages that several subcommands share."""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import fields
from pathlib import Path

from spacy_corefner.build.messages import Skipped, tell
from spacy_corefner.errors import CorefnerError
from spacy_corefner.files.source import STDIN, Options
from spacy_corefner.readers import FORMATS
from spacy_corefner.readers.papers import Papers


def add_annotation_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "inputs",
        nargs="+",
        type=Path,
        metavar="INPUT",
        help="an export (CSV, TSV, xlsx, RIS, BibTeX, MEDLINE, XML, JSON), a text or .spacy file, "
        "any of them gzipped, a folder of them, or - for stdin",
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
    _add_reading_options(parser)


def _add_reading_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading the inputs (by default, told from each file)")
    for name, what in (("text", "the text"), ("id", "a unique id"), ("domain", "the domain")):
        group.add_argument(
            f"--{name}-field", metavar="NAME", help=f"the column, key or tag that holds {what}"
        )
    group.add_argument("--format", choices=FORMATS, metavar="F", help=", ".join(FORMATS))
    group.add_argument(
        "--encoding",
        type=_encoding,
        metavar="E",
        help="of files with no byte order mark, such as mac-roman or gbk",
    )
    group.add_argument(
        "--separator", type=_separator, metavar="C", help="a table's, as one character or `tab`"
    )
    group.add_argument("--sheet", metavar="NAME", help="the sheet to read of a workbook")


def _encoding(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise argparse.ArgumentTypeError(f"{name!r} is no encoding; try cp1252") from None
    return name


def _separator(text: str) -> str:
    text = "\t" if text in ("tab", r"\t") else text
    if len(text) != 1 or text in '"\r\n':
        raise argparse.ArgumentTypeError("give one character, or `tab`")
    return text


def at_least(minimum: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if int(text) < minimum:
            raise argparse.ArgumentTypeError(f"must be {minimum} or more")
        return int(text)

    return number


def check_paths(inputs: Sequence[Path], output: Path | None) -> None:
    """Refuse, before any work is done, a missing input or an output that would replace one."""
    inputs = [path for path in inputs if path != STDIN] + _redirected(inputs)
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


def _redirected(inputs: Sequence[Path]) -> list[Path]:
    """With `- < a.jsonl`, that file is an input too."""
    return [path for path in [Path("/dev/stdin")] if STDIN in inputs and path.is_file()]


class Inputs(Papers):
    """The documents that `add_annotation_options`' arguments name, one for each paper."""

    def __init__(self, args: argparse.Namespace, skipped: Skipped) -> None:
        options = Options(**{field.name: getattr(args, field.name) for field in fields(Options)})
        super().__init__(args.inputs, skipped, options, tell, args.output)

    def summarise(self) -> None:
        """Say what was left out without being an error. Call it once the records are read."""
        for left, what in ((self.no_abstract, "with no abstract"), (self.duplicates, "duplicate")):
            if left.count:
                records = "record" if left.count == 1 else "records"
                kind = f"{what} {records}" if left is self.duplicates else f"{records} {what}"
                tell(f"left out {left.count:,} {kind} (first at {left.first})")
