"""`Graph`: building a graph in Python, and its answers as pandas data frames."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from duckdb import DuckDBPyConnection as Connection
from pandas import DataFrame

from ..errors import CorefnerError
from ..graph.query import search, stats
from ..graph.store.file import open_graph
from ..readers.objects import as_items
from .building import build_graph, remove_documents
from .calls import PathName, as_path, call
from .exporting import export_graph
from .messages import Messages, Summary
from .models import DEFAULT_MODEL
from .options import Options
from .outputs import MAX_MENTIONS, opened, write_report
from .questions import Questions

if TYPE_CHECKING:
    from spacy.language import Language


# Whole numbers that may be missing, which pandas would otherwise turn into floats.
_OPTIONAL_COUNTS = ("documents", "mentions", "coreferent_mentions", "in_domain_concepts")


class Graph(Questions):
    """A concept graph's file. It is open only during a call, so it never holds up a build.

    A `concept` is an id or any name. A name stands for the first concept that `search` lists.
    """

    def __init__(self, path: PathName) -> None:
        self.path = as_path(path).absolute()
        # What this object's last `build`, `add` or `remove` did.
        self.summary: Summary | None = None
        # A pipeline that is only in memory cannot be found again through the file.
        self._nlp: Language | None = None
        with call() as messages, opened(self.path, messages):
            pass

    def __repr__(self) -> str:
        return f"Graph({str(self.path)!r})"

    @classmethod
    def build(
        cls,
        path: PathName,
        inputs: Any,
        model: "PathName | Language | None" = DEFAULT_MODEL,
        *,
        verbose: bool = False,
        **options: Any,
    ) -> "Graph":
        """Make a graph or add to it, as `corefner build` does, whose options these are.

        `inputs` is a path, a data frame, or an iterable of paths, record dicts or Docs.
        """
        if model is None and not as_path(path).exists():
            model = DEFAULT_MODEL
        with call(verbose) as messages:
            _build(as_path(path), inputs, model, options, messages, keep_settings=False)
        graph = cls(path)
        graph._remember(model, messages)
        return graph

    def add(
        self,
        inputs: Any,
        model: "PathName | Language | None" = None,
        *,
        verbose: bool = False,
        **options: Any,
    ) -> Summary:
        """Add to the graph. Its model and its settings stay, unless others are given."""
        model = self._nlp if model is None else model
        with call(verbose) as messages:
            with open_graph(self.path):  # it may have been deleted since
                pass
            _build(self.path, inputs, model, options, messages, keep_settings=True)
        return self._remember(model, messages)

    def remove(self, ids: str | int | Iterable[str | int], *, verbose: bool = False) -> Summary:
        """Take out the documents with these ids or DOIs. If one is unknown, none is taken out."""
        listed = ids if isinstance(ids, Iterable) and not isinstance(ids, str) else [ids]
        with call(verbose) as messages:
            remove_documents(self.path, map(str, listed), messages)
        return self._remember(self._nlp, messages)

    def export(
        self,
        path: PathName,
        format: str | None = None,
        *,
        table: str | None = None,
        verbose: bool = False,
        **options: Any,
    ) -> Path:
        """Write the graph for another program, in the format that the name or `format` gives.

        The `options` are those of `topics`, for the formats that hold a network of terms.
        """
        with call(verbose) as messages:
            export_graph(self.path, as_path(path), format, table, options, messages)
        return as_path(path)

    def report(
        self,
        path: PathName | None = None,
        *,
        max_mentions: int = MAX_MENTIONS,
        verbose: bool = False,
    ) -> Path:
        """Write one HTML page on which to explore the graph, by default beside it."""
        with call(verbose) as messages:
            output = None if path is None else as_path(path)
            return write_report(self.path, output, max_mentions, messages)

    def search(self, query: str, top: int | None = 20) -> DataFrame:
        """The concepts with a name that fits, the best first, or else the near misses."""
        with open_graph(self.path) as graph:
            return DataFrame(search.find(graph, query, top), columns=search.Match._fields)

    def mentions(self, concept: str) -> DataFrame:
        """Each mention of a concept, with its sentence and its document."""
        with self._about(concept) as (graph, id_):
            frame = DataFrame(search.mentions(graph, id_, None), columns=search.Mention._fields)
        return frame.astype({"year": "Int64"})

    def documents(self, concept: str) -> DataFrame:
        """Each document that mentions a concept, with the `count` of its mentions."""
        mentions = self.mentions(concept)
        frame = mentions.drop_duplicates("doc", ignore_index=True).loc[:, "doc":"domain"]
        return frame.assign(count=frame["doc"].map(mentions["doc"].value_counts()))

    def neighbours(self, concept: str, top: int | None = 20, *, generic: bool = False) -> DataFrame:
        """The concepts that share most documents with this one."""
        with self._about(concept) as (graph, id_):
            rows = search.neighbours(graph, id_, top, generic)
        return DataFrame(rows, columns=search.Neighbour._fields)

    def explain(self, concept: str) -> DataFrame:
        """Why each of a concept's names joined another."""
        with self._about(concept) as (graph, id_):
            return DataFrame(search.merges(graph, id_), columns=search.Merge._fields)

    def stats(self) -> DataFrame:
        """Table 8 of Brack et al. (2021): a row for each domain, and a column for each label."""
        with open_graph(self.path) as graph:
            table = stats.domain_table(graph)
        labels = sorted(table[-1].labels)
        frame = DataFrame(
            [(*row[:-1], *(row.labels[label] for label in labels)) for row in table],
            columns=[*stats.DomainRow._fields[:-1], *labels],
        )
        return frame.astype(dict.fromkeys(_OPTIONAL_COUNTS, "Int64")).set_index("domain")

    def top_concepts(
        self, top: int = 20, *, by: str | Sequence[str] = (), generic: bool = False
    ) -> DataFrame:
        """The concepts in most documents: in all, or `by` "label", "domain" or both."""
        groups = {by} if isinstance(by, str) else set(by)
        if not groups <= {"label", "domain"}:
            raise CorefnerError(f'by must be "label", "domain" or a list of both, not {by!r}')
        with open_graph(self.path) as graph:
            rows = stats.top_concepts(
                graph,
                top,
                by_domain="domain" in groups,
                by_label="label" in groups,
                generic=generic,
            )
        frame = DataFrame(rows, columns=stats.TopConcept._fields)
        return frame if "domain" in groups else frame.drop(columns="domain")

    def sql(self, query: str, parameters: Sequence[Any] = ()) -> DataFrame:
        """Any query that only reads. Each `?` in it takes one of the parameters."""
        with open_graph(self.path) as graph:
            return graph.execute(query, parameters).df()

    def _remember(self, model: "PathName | Language | None", messages: Messages) -> Summary:
        self._nlp = None if isinstance(model, str | PathLike) else model
        self.summary = messages.summary
        return self.summary

    @contextmanager
    def _about(self, concept: str) -> Iterator[tuple[Connection, str]]:
        with open_graph(self.path) as graph:
            found = search.find(graph, concept, 3)
            if not found or found[0].fit not in (search.EXACT, search.CASELESS):
                close = ", ".join(repr(match.alias) for match in found)
                hint = f"; the closest are {close}" if close else ""
                raise CorefnerError(f"{self.path}: no concept is named {concept!r}{hint}")
            yield graph, found[0].id


def _build(
    path: Path,
    inputs: Any,
    model: "PathName | Language | None",
    options: dict[str, Any],
    messages: Messages,
    keep_settings: bool,
) -> None:
    items = None if inputs is None else as_items(inputs)
    if items == [] and path.exists():
        items = None
    build_graph(path, items, model, Options.of(options), messages, keep_settings)
