"""The methods of `Graph` that ask about terms. docs/answers.md describes their rows."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection as Connection
from pandas import DataFrame

from ..errors import CorefnerError
from ..graph.query import papers, related, terms, trends
from . import answers
from .answers import MAP_OPTIONS, Table, count_of, filter_of, names_of
from .calls import PathName, as_path, call
from .messages import Messages
from .options import check_number
from .outputs import opened, write_term_list


class Questions:
    """A term is given by its id or by any of its names.

    The `filters` are `since` and `until`, which are years, and `domain` and `type`, each a name
    or a list. A map's `options` are those, and `top`, `min_count` and `resolution`.
    """

    path: Path

    def terms(self, top: int | None = 100, **filters: Any) -> DataFrame:
        """The terms that say most about these papers, in rank order. `None` gives them all."""
        with self._with_terms() as (graph, _):
            found = terms.top_terms(graph, count_of("top", top, 0), filter_of(filters))
        return DataFrame(found, columns=terms.Term._fields)

    def uses(self, term: str) -> DataFrame:
        """Each use of a term, with its words and their sentence."""
        with self._with_terms() as (graph, _):
            rows = terms.uses(graph, terms.find_term(graph, str(term)))
        return DataFrame(rows, columns=terms.Use._fields).astype({"start": "Int64", "end": "Int64"})

    def write_terms(self, path: PathName) -> Path:
        """Write the list to edit, which the option `terms` takes back."""
        with call() as messages:
            write_term_list(self.path, as_path(path), None, messages)
        return as_path(path)

    def papers(self, *names: str, same_sentence: bool = False, **filters: Any) -> DataFrame:
        """The papers that use all of these terms, with a `count` of their uses."""
        with self._with_terms() as (graph, _):
            found = papers.find_papers(graph, _ids(graph, names), filter_of(filters), same_sentence)
        return _of_papers(Table(papers.Paper._fields, found))

    def sentences(self, *names: str, **filters: Any) -> DataFrame:
        """The sentences and titles that hold all of these terms, in the order of `papers`."""
        with self._with_terms() as (graph, _):
            found = papers.find_papers(graph, _ids(graph, names), filter_of(filters))
            rows = papers.held_sentences(graph, [paper.doc for paper in found])
        return _of_papers(Table(papers.Sentence._fields, rows)).drop(columns="number")

    def write_papers(
        self, path: PathName, *names: str, same_sentence: bool = False, **filters: Any
    ) -> Path:
        """Save `papers` as CSV or RIS, with their sentences, authors and abstracts."""
        with self._with_terms() as (graph, messages):
            answers.check_saving(as_path(path), self.path, ris=True)
            found = papers.find_papers(graph, _ids(graph, names), filter_of(filters), same_sentence)
            answers.save_papers(graph, found, as_path(path), messages)
        return as_path(path)

    def related(self, *names: str, top: int | None = 20, **filters: Any) -> DataFrame:
        """The terms most associated with these, each with the sentences that they share."""
        with self._with_terms() as (graph, _):
            ids, where = _ids(graph, names), filter_of(filters)
            found = related.related_terms(graph, ids, where, count_of("top", top, 0))
        return _frame(answers.related_table(found))

    def crosstab(
        self,
        rows: str | Iterable[str],
        columns: str | Iterable[str],
        *,
        top: int = 10,
        same_sentence: bool = False,
        **filters: Any,
    ) -> DataFrame:
        """The papers that each of some terms shares with each of others.

        Each side is a list of terms. A type, such as "Method", stands for its `top` terms.
        """
        with self._with_terms() as (graph, _):
            check_number("top", top, 1)
            sides = names_of("rows", rows), names_of("columns", columns)
            where = filter_of(filters)
            if where.types or not all(sides):
                raise CorefnerError('give terms or types as in crosstab("Method", ["FePt", "Co"])')
            found = related.cross_table(graph, *sides, where, int(top), bool(same_sentence))
        return DataFrame(found.papers, index=found.rows, columns=found.columns)

    def trends(self, *names: str, min_count: int | None = None, **filters: Any) -> DataFrame:
        """How each term's share of the papers changes a year: the rising first, the falling last.

        These are the terms named, or else all that have `min_count` papers, which is 5.
        """
        with self._with_terms() as (graph, messages):
            ids, where = _ids(graph, names) if names else [], filter_of(filters)
            found = trends.term_trends(graph, where, count_of("min_count", min_count), ids)
            line = answers.find_timeline(graph, where, messages)
        return _frame(answers.trend_table(found, line))

    def topics(self, **options: Any) -> DataFrame:
        """The terms on the map, topic by topic, the most telling first."""
        with self._with_terms() as (graph, messages):
            return _frame(answers.topic_term_table(answers.find_map(graph, options, messages)))

    def topic_trends(self, **options: Any) -> DataFrame:
        """Each topic, with its terms and its share of the papers, in all and by year."""
        with self._with_terms() as (graph, messages):
            found = answers.find_map(graph, options, messages)
            line = trends.timeline(graph, filter_of(options, MAP_OPTIONS))
        return _frame(answers.topic_table(found, line))

    def topic_papers(self, **options: Any) -> DataFrame:
        """Each paper's topic. A topic's most typical papers come first, and those of none last."""
        with self._with_terms() as (graph, messages):
            found = answers.find_map(graph, options, messages)
            return _of_papers(answers.topic_paper_table(graph, found)).astype({"topic": "Int64"})

    @contextmanager
    def _with_terms(self) -> Iterator[tuple[Connection, Messages]]:
        with call() as messages, opened(self.path, messages, terms=True) as graph:
            yield graph, messages


def _ids(graph: Connection, names: Sequence[str]) -> list[str]:
    if not names or not all(isinstance(name, str) for name in names):
        raise CorefnerError('give one or more terms, as in papers("FePt", "thin film")')
    return [terms.find_term(graph, name) for name in names]


def _frame(table: Table) -> DataFrame:
    return DataFrame(table.rows, columns=table.columns)


def _of_papers(table: Table) -> DataFrame:
    return _frame(table).astype({"year": "Int64"})
