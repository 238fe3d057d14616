"""GAP and WinoBias: a pronoun and two people whom it may mean. Nothing else is annotated."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ..errors import CorefnerError
from ..files.source import read_text
from ..records.record import PARTIAL, Entity, Record
from .spans import by_position


def read_gap(path: Path) -> Iterator[Record]:
    """The mentions are labelled A, B and Pronoun. The domain is the pronoun's gender."""
    rows = csv.DictReader(read_text(path).splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE)
    for number, row in enumerate(rows, 2):
        try:
            record = _gap_record(row)
        except (KeyError, TypeError, ValueError) as error:
            raise CorefnerError(f"{path}:{number}: this is no row of GAP") from error
        yield replace(record, place=f"{path}:{number}")


def _gap_record(row: dict[str, str]) -> Record:
    starts = {label: int(row[f"{label}-offset"]) for label in ("A", "B", "Pronoun")}
    places = {label: (start, start + len(row[label])) for label, start in starts.items()}
    meant = [places[label] for label in "AB" if row[f"{label}-coref"] == "TRUE"]
    return Record(
        row["Text"],
        id=row["ID"],
        domain="feminine" if row["Pronoun"].lower() in ("she", "her", "hers") else "masculine",
        clusters=[sorted([*meant, places["Pronoun"]])] if meant else [],
        mentions=by_position(Entity(*place, label) for label, place in places.items()),
        extra={PARTIAL: True},
    )


def with_occupations(records: list[Record]) -> list[Record]:
    """WinoBias marks the occupation that is meant. The other is one that is meant elsewhere."""
    phrases = (r.text[slice(*m)].split() for r in records for c in r.clusters or () for m in c)
    jobs = sorted({words[-1] for words in phrases if len(words) > 1})
    occupation = re.compile(rf"\b(?:{'|'.join(map(re.escape, jobs))})\b")
    return [
        replace(
            record,
            mentions=[Entity(*match.span(), "") for match in occupation.finditer(record.text)],
            extra={PARTIAL: True},
        )
        for record in records
    ]
