"""A graph's answers in Python, as pandas data frames."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection as Connection
from pandas import DataFrame

from ..errors import CorefnerError
from ..graph.query import search, stats
from ..graph.query.read import UNFINISHED
from ..graph.store.file import open_graph, unfinished

# Whole numbers that may be missing, which pandas would otherwise turn into floats.
_OPTIONAL_COUNTS = ("documents", "mentions", "coreferent_mentions", "in_domain_concepts")


class Graph:
    """A file from `corefner build`. It is open only during a call, so it never holds up a build.

    A `concept` is an id or any name. A name stands for the first concept that `search` lists.
    """

    def __init__(self, path: str | PathLike[str]) -> None:
        self.path = Path(path).expanduser().absolute()
        with open_graph(self.path) as graph:
            if unfinished(graph):
                warnings.warn(f"{path}: {UNFINISHED}", stacklevel=2)

    def __repr__(self) -> str:
        return f"Graph({str(self.path)!r})"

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

    @contextmanager
    def _about(self, concept: str) -> Iterator[tuple[Connection, str]]:
        with open_graph(self.path) as graph:
            found = search.find(graph, concept, 3)
            if not found or found[0].fit not in (search.EXACT, search.CASELESS):
                close = ", ".join(repr(match.alias) for match in found)
                hint = f"; the closest are {close}" if close else ""
                raise CorefnerError(f"{self.path}: no concept is named {concept!r}{hint}")
            yield graph, found[0].id
