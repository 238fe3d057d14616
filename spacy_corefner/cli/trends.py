"""`corefner trends`: the terms whose share of the papers rises or falls."""

import argparse
from collections.abc import Mapping
from typing import TYPE_CHECKING

from ..build.answers import check_saving, filter_of, find_timeline, save_table, trend_table
from ..build.outputs import opened
from .console import Console, print_table
from .options import at_least, graph_parser
from .question_options import add_filters, add_output, add_terms, add_top, given

if TYPE_CHECKING:
    from ..graph.query.trends import Change, Timeline, Trend


def add_parser(subparsers: argparse._SubParsersAction) -> argparse.ArgumentParser:
    parser = graph_parser(
        subparsers,
        "trends",
        "print the terms that are rising and falling",
        "Print the terms whose share of each year's papers rises or falls, in percentage points a "
        "year, with a 95% interval. Terms that are named are shown year by year.",
        "--type Method --since 2015",
        'FePt "ion irradiation"',
        "-o trends.csv",
    )
    add_terms(parser, "*")
    add_top(parser, 15, "how many of the rising, and of the falling")
    parser.add_argument(
        "--min-count", type=at_least(1), metavar="N", help="test terms with N papers (default: 5)"
    )
    add_output(parser, "every tested term, with its share of each year, as .csv")
    add_filters(parser)
    return parser


def run(args: argparse.Namespace, console: Console) -> None:
    from ..graph.query.terms import find_term
    from ..graph.query.trends import FALLING, FEWEST, RISING, term_trends

    where = filter_of(given(args))
    if args.output:
        check_saving(args.output, args.graph)
    with opened(args.graph, console, terms=True) as graph:
        ids = [find_term(graph, name) for name in args.terms]
        line = find_timeline(graph, where, console)
        found = term_trends(graph, where, args.min_count, ids)
    if args.output:
        save_table(trend_table(found, line), args.output, console)
    elif line and ids:
        _print_trends(found, line)
        for trend in found:
            print()
            print_years(trend.name, trend.years, line)
    elif line and not found:
        console.tell(f"no term has {args.min_count or FEWEST} papers with a year; see --min-count")
    elif line:
        rising = [each for each in found if each.trend == RISING]
        falling = [each for each in found if each.trend == FALLING][::-1]
        clear = rising[: args.top] + falling[: args.top]
        _print_trends(clear or sorted(found, key=lambda t: -abs(t.change))[: args.top], line)
        console.tell(
            f"terms tested: {len(found):,}, rising: {len(rising):,}, falling: {len(falling):,}. "
            "Up to one in twenty would seem to change by chance, so read the papers"
        )


def _print_trends(trends: list["Trend"], line: "Timeline") -> None:
    rows = ((each.name, each.documents, *change_cells(each)) for each in trends)
    print_table(("term", "papers", *change_header(line)), rows)


def change_header(line: "Timeline") -> tuple[str, ...]:
    return f"before {line.middle}", "since", "points a year", "95% interval", "trend"


def change_cells(found: "Trend | Change") -> tuple[object, ...]:
    # In a large collection a term has a small share, and a tenth of a point is much.
    digits = 1 if found.high - found.low > 0.005 else 3
    change, low, high = (f"{100 * n:+.{digits}f}" for n in (found.change, found.low, found.high))
    earlier, later = (f"{share:.{min(digits, 2)}%}" for share in (found.earlier, found.later))
    return earlier, later, change, f"{low} to {high}", found.trend


def print_years(name: str, years: Mapping[int, int], line: "Timeline") -> None:
    shares = line.shares(years)
    rows = ((str(year), years.get(year, 0), n, shares[year]) for year, n in line.totals.items())
    print_table(("year", name, "all papers", "share"), rows, share=".1%")
