"""The arguments that the questions about terms share."""

import argparse
from pathlib import Path
from typing import Any

from ..build.answers import FILTERS
from .options import at_least


def given(args: argparse.Namespace, *others: str) -> dict[str, Any]:
    """The filters and these other options, as `Graph` takes them."""
    values = {name: getattr(args, name, None) for name in (*FILTERS, *others)}
    return {name: value for name, value in values.items() if value is not None}


def add_terms(parser: argparse.ArgumentParser, count: str = "+") -> None:
    parser.add_argument("terms", nargs=count, metavar="TERM", help="a term's name, alias or id")


def add_filters(
    parser: argparse.ArgumentParser, type_: str | None = "only terms of this type, such as Method"
) -> None:
    group = parser.add_argument_group("filters")
    for flag, side in (("--since", "later"), ("--until", "earlier")):
        group.add_argument(
            flag, type=at_least(0), metavar="YEAR", help=f"only papers of this year or {side}"
        )
    for flag, meaning in (("--domain", "only papers of this domain"), ("--type", type_)):
        if meaning:
            group.add_argument(
                flag, action="append", metavar="NAME", help=f"{meaning}; may be repeated"
            )


def add_map_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the map")
    group.add_argument(
        "--top", type=at_least(1), metavar="N", help="take the N best terms (default: 300)"
    )
    group.add_argument(
        "--min-count",
        type=at_least(1),
        metavar="N",
        help="link terms that share N papers (default: 2, or 1 if none do)",
    )
    group.add_argument(
        "--resolution", type=float, metavar="R", help="higher gives more topics (default: 1)"
    )


def add_top(parser: argparse.ArgumentParser, default: int, what: str) -> None:
    parser.add_argument(
        "--top", type=at_least(1), default=default, metavar="N", help=f"{what} (default: {default})"
    )


def add_sentences(parser: argparse.ArgumentParser, each: str) -> None:
    parser.add_argument(
        "--sentences",
        type=at_least(0),
        default=1,
        metavar="N",
        help=f"print up to N sentences for each {each} (default: 1)",
    )


def add_same_sentence(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--same-sentence",
        action="store_true",
        help="only papers that have the terms in one sentence, or in the title",
    )


def add_output(parser: argparse.ArgumentParser, what: str) -> None:
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help=f"save {what}")
