"""A pipeline's mistakes in their context, as one self-contained HTML page with no script."""

import re
from collections import Counter
from collections.abc import Sequence
from html import escape

from ..records.record import Offsets, Record
from ..scoring.evaluation import Mistake, coreference_mistakes, entity_mistakes
from .style import stylesheet

_CONTEXT = 90
_LINK_CONTEXT = 35
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
_KINDS = {
    "wrong pronoun": "a third-person pronoun linked to the wrong thing",
    "wrong link": "a gold mention linked to a mention of another gold cluster",
    "missed link": "a gold mention that was found, but not joined to its cluster's earlier ones",
    "missed mention": "a gold mention that is in no predicted cluster",
    "spurious mention": "a predicted mention that is in no gold cluster",
    "wrong label": "an entity with the right bounds and another label",
    "wrong bounds": "an entity that a predicted one overlaps",
    "missed entity": "an entity that no predicted one overlaps",
    "spurious entity": "any other predicted entity",
}


def error_page(pairs: Sequence[tuple[Record, Record]], title: str) -> str:
    """The page for (gold, predicted) pairs. It shows the tasks that both sides have."""
    has_ents = any(predicted.ents is not None for _, predicted in pairs)
    has_clusters = any(predicted.clusters is not None for _, predicted in pairs)
    totals: Counter[str] = Counter()
    sections: list[str] = []
    for gold, predicted in pairs:
        mistakes: list[Mistake] = []
        if has_clusters and gold.clusters is not None:
            mistakes += coreference_mistakes(gold, predicted)
        if has_ents and gold.ents is not None:
            mistakes += entity_mistakes(gold, predicted)
        totals.update(mistake.kind for mistake in mistakes)
        if mistakes:
            sections.append(_document(gold, mistakes, is_open=not sections))
    legend = "".join(
        f"<tr><th>{kind}</th><td>{totals[kind]:,}</td><td>{meaning}</td></tr>"
        for kind, meaning in _KINDS.items()
        if totals[kind]
    )
    return f"""\
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{_text(title)}</title>
<style>{stylesheet("mistakes.css")}</style>
</head>
<body>
<h1>{_text(title)}</h1>
<p class="about">Documents with mistakes: {len(sections):,} of {len(pairs):,}.
Clusters of one mention are left out on both sides.</p>
<table>{legend}</table>
{"".join(sections)}</body>
</html>
"""


def _document(gold: Record, mistakes: list[Mistake], is_open: bool) -> str:
    order = list(_KINDS)
    mistakes = sorted(mistakes, key=lambda mistake: (order.index(mistake.kind), mistake.span))
    about = " · ".join(filter(None, [gold.domain, f"mistakes: {len(mistakes):,}"]))
    return (
        f"<details{' open' if is_open else ''}><summary>{_text(gold.id or gold.place)} "
        f"<small>{_text(about)}</small></summary>\n<table>\n"
        f"{''.join(_row(gold.text, mistake) for mistake in mistakes)}</table></details>\n"
    )


def _row(text: str, mistake: Mistake) -> str:
    cell = _in_context(text, mistake.span, _CONTEXT)
    if mistake.note:
        cell += f"<div>{_text(mistake.note)}</div>"
    if mistake.chosen:
        shown = _in_context(text, mistake.chosen, _LINK_CONTEXT)
        cell += f'<div class="chosen">linked to: {shown}</div>'
    if mistake.expected:
        shown = _in_context(text, mistake.expected, _LINK_CONTEXT)
        cell += f'<div class="expected">belongs with: {shown}</div>'
    return f"<tr><th>{mistake.kind}</th><td>{cell}</td></tr>\n"


def _in_context(text: str, span: Offsets, width: int) -> str:
    start, end = span
    before, after = text[max(start - width, 0) : start], text[end : end + width]
    if start > width:
        before = "… " + before.split(" ", 1)[-1]
    if end + width < len(text):
        after = after.rsplit(" ", 1)[0] + " …"
    return f"{_text(before)}<mark>{_text(text[start:end])}</mark>{_text(after)}"


def _text(text: str) -> str:
    return escape(_UNPRINTABLE.sub("\ufffd", text))
