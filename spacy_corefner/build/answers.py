"""Questions about terms, for Python and the command line alike: their options, tables and files."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from math import isfinite
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ..errors import UsageError
from ..files.output import check_output, whole_file
from .messages import Messages
from .options import check_number
from .outputs import text_file

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection as Connection

    from ..graph.query.filters import Filter
    from ..graph.query.papers import Paper
    from ..graph.query.related import CrossTable, Related
    from ..graph.query.topics import Map
    from ..graph.query.trends import Timeline, Trend

FILTERS = ("since", "until", "domain", "type")
MAP_OPTIONS = ("top", "min_count", "resolution")
_LAST_YEAR = 9999
_PAPER = ("doc", "title", "doi", "year", "source", "domain")
_CHANGE = ("change", "low", "high", "trend", "earlier", "later")


class Table(NamedTuple):
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]


def filter_of(options: Mapping[str, Any], others: Sequence[str] = ()) -> "Filter":
    """`others` are the options that may stand beside the filters."""
    from ..graph.query.filters import Filter

    known = [*FILTERS, *others]
    for name in options.keys() - known:
        close = get_close_matches(name, known) or known
        raise UsageError(f"there is no option {name}; try {', '.join(close)}")
    since, until = (_year(name, options.get(name)) for name in ("since", "until"))
    if since is not None and until is not None and since > until:
        raise UsageError(f"--since {since} is later than --until {until}")
    domains, types = (names_of(f"--{name}", options.get(name)) for name in ("domain", "type"))
    return Filter(since, until, domains, types)


def names_of(what: str, value: Any) -> tuple[str, ...]:
    listed = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    names = () if value is None else tuple(listed)
    if not all(isinstance(name, str) for name in names):
        raise UsageError(f"{what} must be a name or a list of names, not {value!r}")
    return names


def count_of(name: str, value: Any, least: int = 1) -> int | None:
    if value is None:
        return None
    check_number(name, value, least)
    return int(value)


def _year(name: str, value: Any) -> int | None:
    if (year := count_of(name, value, 0)) and year > _LAST_YEAR:
        raise UsageError(f"--{name} must be a year, not {year}")
    return year


def map_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments of `topic_map`. A `top` of None is all terms, and none is the usual number."""
    found: dict[str, Any] = {"where": filter_of(options, MAP_OPTIONS)}
    found |= {name: count_of(name, options[name]) for name in MAP_OPTIONS[:2] if name in options}
    if (resolution := options.get("resolution")) is not None:
        if not (isinstance(resolution, Real) and isfinite(resolution) and float(resolution) > 0):
            raise UsageError(f"--resolution must be a number above 0, not {resolution!r}")
        found["resolution"] = float(resolution)
    return found


def find_map(graph: "Connection", options: Mapping[str, Any], messages: Messages) -> "Map":
    from ..graph.query.topics import topic_map

    found = topic_map(graph, **map_options(options))
    if not found.topics:
        messages.warn(
            f"the map is empty: no two terms share enough of the {found.network.papers:,} papers; "
            "try a lower --min-count, a higher --top or a wider filter"
        )
    return found


def find_timeline(graph: "Connection", where: "Filter", messages: Messages) -> "Timeline | None":
    from ..graph.query.filters import select
    from ..graph.query.trends import timeline

    if not (line := timeline(graph, where)):
        messages.warn("there are no trends: they need papers of two years or more")
    elif undated := select(graph, where) - line.papers:
        messages.tell(f"papers that are left out, since they have no year: {undated:,}")
    return line


def trend_table(trends: Iterable["Trend"], line: "Timeline | None") -> Table:
    rows = [(*trend[:-1], line.shares(trend.years) if line else {}) for trend in trends]
    return Table(("id", "name", "label", "documents", *_CHANGE, "shares"), rows)


def related_table(found: Iterable["Related"]) -> Table:
    from ..graph.query.related import Related

    rows = [(*each[:-1], [quoted.sentence for quoted in each.sentences]) for each in found]
    return Table(Related._fields, rows)


def crossed_table(found: "CrossTable") -> Table:
    rows = [(name, *counts) for name, counts in zip(found.rows, found.papers, strict=True)]
    return Table(("shared_papers", *found.columns), rows)


def topic_term_table(found: "Map") -> Table:
    nodes = {node.id: node for node in found.network.nodes}
    rows = [(*nodes[id_], t.number, t.name) for t in found.topics for id_ in t.terms]
    return Table(("id", "name", "label", "documents", "score", "year", "topic", "topic_name"), rows)


def topic_table(found: "Map", line: "Timeline | None") -> Table:
    names = {node.id: node.name for node in found.network.nodes}
    rows = []
    for number, name, terms, papers, years in found.topics:
        size = len(papers), len(papers) / found.network.papers
        over_time = (*line.change(years), line.shares(years)) if line else (*[None] * 6, {})
        rows.append((number, name, [names[id_] for id_ in terms], *size, *over_time))
    return Table(("topic", "name", "terms", "documents", "share", *_CHANGE, "shares"), rows)


def topic_paper_table(graph: "Connection", found: "Map", only: int | None = None) -> Table:
    """Those of the topic `only`, or else all that the map is of, and those of no topic last."""
    from ..graph.query.papers import references

    topics: dict[str, tuple[int | None, str | None]] = {
        doc: topic[:2] for topic in found.topics for doc in topic.papers if only in (None, topic[0])
    }
    if only is None:
        for (doc,) in graph.execute("SELECT doc FROM selected ORDER BY doc").fetchall():
            topics.setdefault(doc, (None, None))
    rows = [(*each[:6], *topics[each.doc]) for each in references(graph, list(topics))]
    return Table((*_PAPER, "topic", "topic_name"), rows)


def check_saving(output: Path, graph: Path, ris: bool = False) -> None:
    endings = (".csv", ".ris") if ris else (".csv",)
    if output.suffix.lower() not in endings:
        raise UsageError(f"{output}: end the name in {' or '.join(endings)}")
    check_output(output, output.suffix.lower()[1:], [graph])


def save_table(table: Table, output: Path, messages: Messages) -> None:
    """As CSV. A last column of `shares` becomes a column for each year."""
    from ..graph.exports.tabular import write_rows

    columns, rows = table
    if rows and isinstance(years := rows[0][-1], dict):
        columns = [*columns[:-1], *map(str, years)]
        rows = [(*row[:-1], *row[-1].values()) for row in rows]
    with whole_file(output) as temporary, text_file(temporary, messages) as file:
        write_rows(columns, rows, file)
    messages.tell(f"wrote {output}")


def save_papers(
    graph: "Connection", papers: Sequence["Paper"], output: Path, messages: Messages
) -> None:
    """Those that `find_papers` has just found, with their sentences."""
    from ..graph.query.papers import held_sentences

    quoted = defaultdict(list)
    for each in held_sentences(graph, [paper.doc for paper in papers]):
        quoted[each.doc].append(each.sentence)
    rows = [(*paper, quoted[paper.doc]) for paper in papers]
    save_references(graph, Table((*_PAPER, "count", "sentences"), rows), output, messages)


def save_references(graph: "Connection", table: Table, output: Path, messages: Messages) -> None:
    """Papers with their authors, keywords and abstracts. In RIS the last column is their notes."""
    from ..graph.exports.ris import write_ris
    from ..graph.query.papers import references

    found = references(graph, [row[0] for row in table.rows])
    if output.suffix.lower() == ".csv":
        rows = [(*row, *each[6:]) for row, each in zip(table.rows, found, strict=True)]
        columns = (*table.columns, "authors", "keywords", "abstract")
        save_table(Table(columns, rows), output, messages)
        return
    with whole_file(output) as temporary, text_file(temporary, messages) as file:
        write_ris(found, {row[0]: row[-1] for row in table.rows}, file)
    messages.tell(f"wrote {output}")
