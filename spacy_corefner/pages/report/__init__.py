"""A graph as one HTML page that needs no network."""

import json
from html import escape
from string import Template

from duckdb import DuckDBPyConnection as Connection

from ..style import asset, stylesheet
from .content import page_data

# They share one scope, in this order.
_SCRIPTS = """
    data elements address filters overlaps questions trends search keys save lists quotes papers
    charts viewport labels map views/overview views/rankings views/selection views/topic
    views/paper views/table views/results main
"""
_COUNTS = """
SELECT (SELECT count(*) FROM documents), (SELECT count(*) FROM terms), count(*) FROM concepts
"""
_NOUNS = ("paper", "term", "concept")
_PARTS = (
    "the texts of {:,} of the {:,} papers",
    "the commonest {:,} of the {:,} terms",
    "the commonest {:,} of the {:,} concepts",
)


def report_page(graph: Connection, title: str, most_mentions: int) -> tuple[str, str]:
    """The page, and the sentence on it that says what it leaves out, if anything."""
    data = page_data(graph, most_mentions)
    [totals] = graph.execute(_COUNTS).fetchall()
    held = tuple(len(data[key]) for key in ("texts", "terms", "concepts"))
    data["isWhole"] = held == totals
    sizes = zip(_PARTS, held, totals, strict=True)
    cut = "; ".join(part.format(some, total) for part, some, total in sizes if some < total)
    left_out = cut and f"To stay quick, the page holds {cut}. Every paper is listed and counted."
    counts = (f"{n:,} {noun}{'s' * (n != 1)}" for n, noun in zip(totals, _NOUNS, strict=True))
    page = Template(asset("report/page.html")).substitute(
        title=escape("".join(char if char.isprintable() else "?" for char in title)),
        totals=" · ".join(counts),
        left_out=left_out,
        css=stylesheet("report/page.css") + asset("report/figures.css"),
        js="\n".join(asset(f"report/js/{name}.js") for name in _SCRIPTS.split()),
        # With no "<" in it, no text can end the script that holds it.
        data=json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"),
    )
    return page, left_out
