"""Annotated records as one self-contained HTML page."""

import re
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from html import escape
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryFile

from ..records.record import Entity, Record, RecordConcept
from .names import distinct
from .style import asset, hue, stylesheet

_BLANK_LINE = re.compile(r"\n[^\S\n]*\n\s*")
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")

_HEAD = """\
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Entities and coreference</title>
<style>{css}</style>
</head>
<body>
<header>
<h1>Entities and coreference</h1>
<p class="about">{documents}. An entity is shaded, with its label and score.
The mentions of one thing are in brackets with one number:
point at one to light them all, and click to keep them lit.
By keyboard, Tab goes to a text, ← and → light each thing in turn, and Esc lets go.</p>
<p class="legend">{legend}</p>
</header>
<main>
"""


def write_page(records: Iterable[Record], path: Path, resolved: bool = False) -> None:
    """Write the page. With `resolved`, it also shows each record's field of that name."""
    labels: Counter[str] = Counter()
    count = 0
    # The legend comes first on the page, but is known last.
    with TemporaryFile() as body, path.open("wb") as page:
        for record in records:
            count += 1
            labels.update(ent.label for ent in record.ents or [])
            body.write("".join(_article(record, resolved)).encode())
        legend = " ".join(_chip(f"{label} · {n:,}", label) for label, n in labels.items())
        documents = f"{count:,} document{'s' * (count != 1)}"
        page.write(
            _HEAD.format(css=stylesheet("texts.css"), documents=documents, legend=legend).encode()
        )
        body.seek(0)
        shutil.copyfileobj(body, page)
        page.write(f"</main>\n<script>{asset('texts.js')}</script>\n</body>\n</html>\n".encode())


def _article(record: Record, resolved: bool) -> Iterator[str]:
    # A paper with no id of its own has its DOI for one.
    is_doi = record.doi and record.doi.lower() in (record.id or "").lower()
    doi = record.doi and (record.title or not is_doi) and f"doi:{record.doi}"
    facts = [record.year, record.source, record.domain, record.title and not is_doi and record.id]
    about = " · ".join(map(str, filter(None, [*facts, doi])))
    yield f"<article>\n<h2>{_escape(record.title or record.id or '')}</h2>\n"
    yield f'<p class="about">{_escape(about)}</p>\n<div class="text">'
    yield from _marked_text(record)
    yield "</div>\n"
    if resolved:
        yield "<details open><summary>Resolved text</summary>"
        yield f'<div class="text resolved">{_flow(record.extra["resolved"])}</div></details>\n'
    if record.concepts:
        yield f"<details><summary>Concepts ({len(record.concepts):,})</summary>\n<table>\n"
        yield "<tr><th>Concept</th><th>Label</th><th>Mentions</th><th>Written as</th></tr>\n"
        for concept in sorted(record.concepts, key=lambda each: -len(each.mentions)):
            yield _concept_row(concept, record.text)
        yield "</table></details>\n"
    yield "</article>\n"


def _marked_text(record: Record) -> Iterator[str]:
    """The text, cut at every edge into pieces that say what covers them.

    Elements must nest and mentions may cross, so no element stands for a whole mention.
    """
    spans: list[tuple[int, int, Entity | int]] = [
        (start, end, number)
        for number, cluster in enumerate(record.clusters or [], 1)
        for start, end in cluster
    ]
    spans += [(ent.start, ent.end, ent) for ent in record.ents or []]
    starting = defaultdict(list)
    for start, end, what in sorted(spans, key=lambda span: -span[1]):
        starting[start].append((end, what))
    edges = sorted({0, len(record.text)} | {edge for span in spans for edge in span[:2]})

    covering: list[tuple[int, Entity | int]] = []  # outermost first
    for left, right in pairwise(edges):
        for end, what in starting[left]:
            covering.append((end, what))
            if isinstance(what, int):
                yield _bracket("open", what)
        yield _piece(_flow(record.text[left:right]), [what for _, what in covering])
        for end, what in reversed(covering):
            if end <= right:
                yield _bracket("close", what) if isinstance(what, int) else _tag(what)
        covering = [each for each in covering if each[0] > right]


def _piece(html: str, covering: list[Entity | int]) -> str:
    attributes = ""
    if labels := [what.label for what in covering if isinstance(what, Entity)]:
        attributes += f' class="ent" style="--hue:{hue(labels[-1])}"'
    if numbers := [str(what) for what in covering if isinstance(what, int)]:
        attributes += f' data-clusters="{" ".join(numbers)}"'
    return f"<span{attributes}>{html}</span>" if attributes else html


def _bracket(side: str, cluster: int) -> str:
    # Steps of the golden angle keep any number of colours apart.
    shade = round(205 + 137.5 * cluster) % 360
    return f'<span class="{side}" style="--hue:{shade}" data-clusters="{cluster}"></span>'


def _tag(ent: Entity) -> str:
    score = "" if ent.score is None else f"{ent.score:.2f}"
    return (
        f'<span class="ent tag" style="--hue:{hue(ent.label)}" '
        f'data-label="{_escape(ent.label)}" data-score="{score}"></span>'
    )


def _concept_row(concept: RecordConcept, text: str) -> str:
    written = distinct(" ".join(text[start:end].split()) for start, end in concept.mentions)
    return (
        f"<tr><td>{_escape(concept.name)}</td><td>{_chip(concept.label, concept.label)}</td>"
        f"<td>{len(concept.mentions):,}</td><td>{_escape(' · '.join(written))}</td></tr>\n"
    )


def _chip(text: str, label: str) -> str:
    return f'<span class="ent chip" style="--hue:{hue(label)}">{_escape(text)}</span>'


def _flow(text: str) -> str:
    """The browser flows hard wraps. A blank line still parts two paragraphs."""
    return _BLANK_LINE.sub(r'<span class="gap">\g<0></span>', _escape(text))


def _escape(text: str) -> str:
    return escape(_CONTROL.sub(" ", text))
