"""Opening a graph to read it, and the files for people: the report and the list of terms."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from ..errors import UsageError
from ..files.output import check_output, whole_file
from .messages import Messages
from .options import check_number

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection as Connection

MAX_MENTIONS = 150_000


@contextmanager
def opened(
    path: Path, messages: Messages, may_write: Sequence[Path] = (), terms: bool = False
) -> Iterator["Connection"]:
    """A graph to read, with a warning if its last build did not finish.

    With `terms`, one of format 1 has them found for as long as it is open.
    """
    from ..graph.query.read import UNFINISHED
    from ..graph.store.file import open_graph, unfinished
    from ..graph.store.migrations import lacks_terms

    with open_graph(path, may_write) as graph:
        if unfinished(graph):
            messages.warn(f"{path}: {UNFINISHED}")
        if terms and lacks_terms(graph):
            from ..graph.update.terms import lend_terms

            lend_terms(graph)
        yield graph


def point_to_terms(graph: "Connection", path: Path, messages: Messages) -> None:
    """For a command that shows terms only if they are stored."""
    from ..graph.store.migrations import lacks_terms

    if lacks_terms(graph):
        messages.tell(f"{path} has no stored terms yet; `corefner build -o {path}` adds them")


def write_term_list(path: Path, output: Path, top: int | None, messages: Messages) -> None:
    from ..graph.exports.rows import TERM_LIST
    from ..graph.exports.tabular import write_csv

    if output.suffix.lower() != ".csv":
        raise UsageError(f"{output}: end the name in .csv")
    check_output(output, "terms", [path])
    with (
        whole_file(output) as temporary,
        opened(path, messages, terms=True) as graph,
        text_file(temporary, messages) as file,
    ):
        write_csv(graph, file, TERM_LIST.format(limit="NULL" if top is None else int(top)))
    messages.tell(f"wrote {output}; edit it, and give it to `corefner build` as --terms")


def write_report(path: Path, output: Path | None, max_mentions: int, messages: Messages) -> Path:
    from ..pages.report import report_page

    check_number("max_mentions", max_mentions, 1)
    with opened(path, messages, terms=True) as graph:
        output = output or path.with_suffix(".html")
        check_output(output, "html", [path])
        with whole_file(output) as temporary:
            page, left_out = report_page(graph, path.stem, max_mentions)
            temporary.write_text(page, "utf-8", newline="\n")
    messages.tell(f"wrote {output}; open it in a browser")
    if left_out:
        messages.tell(f"{left_out} A higher --max-mentions adds more.")
    return output


@contextmanager
def text_file(path: Path, messages: Messages) -> Iterator[TextIO]:
    from tqdm import tqdm

    hidden = None if messages.progress else True
    with (
        path.open("w", encoding="utf-8", newline="") as file,
        tqdm.wrapattr(file, "write", leave=False, disable=hidden) as counted,
    ):
        yield counted
