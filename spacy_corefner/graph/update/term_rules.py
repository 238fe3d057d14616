"""The user's say on terms: the list that `corefner terms` writes, or a VOSviewer thesaurus."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from duckdb import DuckDBPyConnection as Connection

from ...errors import CorefnerError
from ...files.tables import read_list
from ...terms.words import term_key
from ..store.file import transaction
from ..store.schema import insert

OWN, HIDE, NAME, TYPE, SYNONYM = "own", "hide", "name", "type", "synonym"
COLUMNS = ("name", "type", "hide", "synonyms", "documents", "found_name", "found_type")

_OTHER_HEADINGS = {"term": "name", "label": "type"}
_NO = ("", "no", "n", "false", "0")
_YES = ("yes", "y", "x", "true", "1", "hide")
# What keeps a spreadsheet from reading a name as a formula.
_GUARD = re.compile(r"^'(?=\s*[-=+@－＝＋＠])")


class TermRule(NamedTuple):
    kind: str
    name: str
    value: str = ""


def read_term_rules(path: Path, on_note: Callable[[str], None]) -> list[TermRule]:
    """Without a header, a row is a term of the user's and its type."""
    rows = [(line, [_GUARD.sub("", c) for c in cells]) for line, cells in read_list(path, on_note)]
    header = [cell.lower().replace(" ", "_") for cell in rows[0][1]] if rows else []
    is_thesaurus = "replace_by" in header and "label" in header
    if not is_thesaurus:
        header = [
            h if _OTHER_HEADINGS.get(h) in header else _OTHER_HEADINGS.get(h, h) for h in header
        ]
    has_header = is_thesaurus or "name" in header
    rules: dict[TermRule, None] = {}
    said: dict[tuple[str, str], tuple[str, int]] = {}
    for number, cells in rows[has_header:]:
        try:
            if not has_header and any(cells[2:]):
                raise CorefnerError(
                    f"start the file with a header, such as {','.join(COLUMNS[:4])}"
                )
            row = dict(zip(header if has_header else COLUMNS, cells, strict=False))
            for rule in _replacement(row) if is_thesaurus else _edits(row):
                for name in (rule.name, *[rule.value] * (rule.kind in (NAME, SYNONYM))):
                    if not term_key(name):
                        raise CorefnerError(f"a name needs a letter or a digit, not {name!r}")
                if rule.kind in (NAME, TYPE):
                    about = rule.kind, term_key(rule.name)
                    value, line = said.setdefault(about, (rule.value, number))
                    if value.lower() != rule.value.lower() and not is_thesaurus:
                        raise CorefnerError(f"line {line} gives {rule.name!r} another {rule.kind}")
                rules[rule] = None
        except CorefnerError as error:
            raise CorefnerError(f"{path}:{number}: {error}") from None
    return sorted(rules)


def _replacement(row: dict[str, str]) -> Iterator[TermRule]:
    name, other = row.get("label", ""), row.get("replace_by")
    yield TermRule(NAME, name, other) if other else TermRule(HIDE, name)


def _edits(row: dict[str, str]) -> Iterator[TermRule]:
    """A row as it was written says nothing, so that its term may still change with the papers."""
    name, label, hide, found = (row.get(c, "") for c in ("name", "type", "hide", "found_name"))
    if hide.lower() not in _YES + _NO:
        raise CorefnerError(f"hide must be yes or empty, not {hide!r}")
    if hide.lower() in _YES:
        yield TermRule(HIDE, found or name)
    if not found:
        yield TermRule(OWN, name)
    elif name and name != found:
        yield TermRule(NAME, found, name)
    if label and (not found or label != row.get("found_type")):
        yield TermRule(TYPE, found or name, label)
    for other in filter(None, map(str.strip, re.split("[|;]", row.get("synonyms", "")))):
        yield TermRule(SYNONYM, found or name, other)


def stored_term_rules(graph: Connection) -> list[TermRule]:
    return sorted(TermRule(*row) for row in graph.execute("FROM term_rules").fetchall())


def store_term_rules(graph: Connection, rules: list[TermRule]) -> list[str]:
    """Replace the stored rules. Returns the names that had rules, and now have none."""
    dropped = {rule.name for rule in stored_term_rules(graph)}
    kept = {term_key(rule.name) for rule in rules}
    with transaction(graph):
        graph.execute("DELETE FROM term_rules")
        insert(graph, "term_rules", rules)
    return sorted(name for name in dropped if term_key(name) not in kept)


def unused_terms(graph: Connection) -> list[str]:
    """The listed names whose term no document has, which may be misspelt."""
    sql = "SELECT DISTINCT name FROM _term_rulings WHERE documents = 0 ORDER BY name"
    return [name for (name,) in graph.execute(sql).fetchall()]
