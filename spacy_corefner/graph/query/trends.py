"""What is rising and falling: a line through a term's share of each year's papers."""

from collections.abc import Mapping, Sequence
from math import sqrt
from typing import NamedTuple

import numpy
from duckdb import DuckDBPyConnection as Connection

from ...terms.ranking import quality
from ..store.schema import temporary
from .filters import EVERYTHING, Filter, papers_by_year, select
from .read import stream

RISING, FALLING, UNCLEAR = "rising", "falling", "unclear"
# With fewer papers a term is not tested, unless the user says so.
FEWEST = 5
_Z = 1.96  # of a 95% interval

_COUNTS = """
SELECT id, name, label, score, documents, coalesce(years, []), coalesce(counts, [])
FROM terms SEMI JOIN typed ON id = term LEFT JOIN (
    SELECT term AS id, list(year) AS years, list(n) AS counts FROM (
        SELECT term, year, count(DISTINCT doc) AS n FROM selected_uses SEMI JOIN typed USING (term)
        WHERE year IS NOT NULL GROUP BY ALL
    ) GROUP BY term
) USING (id) WHERE coalesce(list_sum(counts), 0) >= $fewest
"""


class Change(NamedTuple):
    change: float  # in the share of the papers, a year
    low: float
    high: float
    trend: str
    # Its share of the papers before the year `Timeline.middle`, and from that year on.
    earlier: float
    later: float


class Trend(NamedTuple):
    id: str
    name: str
    label: str
    documents: int  # those that have a year
    change: float
    low: float
    high: float
    trend: str
    earlier: float
    later: float
    years: dict[int, int]  # its papers in each year that has any


class Timeline:
    """All the papers of each year, of which there must be two, to measure some of them against."""

    def __init__(self, totals: Mapping[int, int]) -> None:
        self.totals = dict(sorted(totals.items()))
        years = numpy.repeat(list(self.totals), list(self.totals.values()))
        # A stray old paper, or a mistyped year, would tilt every line, so it is drawn nearer.
        first, third = years[len(years) // 4], years[3 * len(years) // 4]
        reach = 1.5 * max(third - first, 2)
        drawn = {year: min(max(year, first - reach), third + reach) for year in self.totals}
        mean = sum(drawn[year] * n for year, n in self.totals.items()) / len(years)
        self.offsets = {year: float(drawn[year] - mean) for year in self.totals}
        self.spread = sum(self.offsets[year] ** 2 * n for year, n in self.totals.items())
        before = {year: int(numpy.searchsorted(years, year)) for year in list(self.totals)[1:]}
        self.middle = min(before, key=lambda year: abs(2 * before[year] - len(years)))
        self.papers, self._earlier = len(years), before[self.middle]

    def shares(self, counts: Mapping[int, int]) -> dict[int, float]:
        return {year: counts.get(year, 0) / total for year, total in self.totals.items()}

    def change(self, counts: Mapping[int, int]) -> Change:
        """The least-squares slope over papers, so that a year weighs as much as it has of them.

        Its variance is the larger of two: that of no trend (Cochran and Armitage's), and that of
        the papers themselves (the sandwich). Under the second, k papers are at most about the
        root of k errors from zero, so three never make a trend.
        """
        own = sum(counts.values())
        share = own / self.papers
        lean = sum(self.offsets[year] * n for year, n in counts.items())
        squares = sum(self.offsets[year] ** 2 * n for year, n in counts.items())
        observed = (1 - share) ** 2 * squares + share**2 * (self.spread - squares)
        # A share of none or of all is no more certain than that of half a paper.
        expected = max(share * (1 - share), 0.5 / self.papers) * self.spread
        margin = _Z * sqrt(max(observed, expected)) / self.spread
        slope = round(lean / self.spread, 12) + 0.0
        low, high = slope - margin, slope + margin
        trend = UNCLEAR if low <= 0 <= high or own <= 3 else RISING if slope > 0 else FALLING
        earlier = sum(n for year, n in counts.items() if year < self.middle)
        later = (own - earlier) / (self.papers - self._earlier)
        return Change(slope, low, high, trend, earlier / self._earlier, later)


def timeline(graph: Connection, where: Filter = EVERYTHING) -> Timeline | None:
    """None if the papers are not of two years or more."""
    select(graph, where)
    totals = papers_by_year(graph)
    return Timeline(totals) if len(totals) > 1 else None


def term_trends(
    graph: Connection,
    where: Filter = EVERYTHING,
    min_count: int | None = None,
    only: Sequence[str] = (),
) -> list[Trend]:
    """The rising, the unclear, and the falling. The clearest and most telling are at the ends.

    The ids in `only` are tested however few their papers, and no others.
    """
    if not (line := timeline(graph, where)):
        return []
    found = []
    if only:
        temporary(graph, "typed", ((id_,) for id_ in only), term="VARCHAR")
    rows = stream(graph, _COUNTS, fewest=0 if only else min_count or FEWEST)
    for id_, name, label, score, documents, years, counts in rows:
        own = dict(sorted(zip(years, counts, strict=True)))
        trend = Trend(id_, name, label, sum(counts), *line.change(own), own)
        at_least = {RISING: trend.low, FALLING: trend.high, UNCLEAR: 0}[trend.trend]
        found.append(((-at_least * quality(score, documents), -trend.change, name, id_), trend))
    return [trend for _, trend in sorted(found)]
