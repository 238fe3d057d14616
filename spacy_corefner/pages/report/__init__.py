"""A graph as one HTML page that needs no network."""

import json
from html import escape
from string import Template

from duckdb import DuckDBPyConnection as Connection

from ...graph.query.read import count_rows
from ..style import asset, hue, stylesheet
from .selection import page_data

_SCRIPTS = ("data.js", "figures.js", "views.js")


def report_page(graph: Connection, title: str, most_mentions: int) -> tuple[str, str]:
    """The page, and the sentence on it that says what it leaves out, if anything."""
    counts = count_rows(graph)
    data = page_data(graph, most_mentions, counts["mentions"])
    quoted = sum(len(concept[-1]) for concept in data["concepts"])
    data["complete"] = quoted == counts["mentions"]
    data["hues"] = [(label, hue(label)) for label, _ in data["labels"]]
    left_out = (
        ""
        if data["complete"]
        else f"To stay quick, the page holds {len(data['concepts']):,} of the "
        f"{counts['concepts']:,} concepts (the commonest, in all and in each domain) and quotes "
        f"{quoted:,} of the {counts['mentions']:,} mentions. Their papers are all counted."
    )
    nouns = {"documents": "paper", "concepts": "concept", "mentions": "mention"}
    totals = (f"{counts[key]:,} {noun}{'s' * (counts[key] != 1)}" for key, noun in nouns.items())
    page = Template(asset("report/page.html")).substitute(
        title=escape("".join(char if char.isprintable() else "?" for char in title)),
        totals=" · ".join(totals),
        left_out=left_out,
        css=stylesheet("report/page.css"),
        js="\n".join(asset(f"report/{name}") for name in _SCRIPTS),
        # With no "<" in it, no text can end the script that holds it.
        data=json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"),
    )
    return page, left_out
