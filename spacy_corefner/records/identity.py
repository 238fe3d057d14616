"""Which paper is which. docs/inputs.md gives the same rules in words."""

import html
import re
import sqlite3
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from hashlib import sha256
from typing import NamedTuple

from .record import Record

_OPENING = 2_000  # characters
_WORD = re.compile(r"[^\W_]+")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
# Two texts are alike if they share this many runs of three words, and this share of the shorter's.
_SHARED_RUNS, _SHARE = 15, 0.8
# A title with fewer letters may well be "Editorial" or "Letter to the editor".
_TELLING_TITLE = 25


class Paper(NamedTuple):
    """The fields that tell one paper from another. One that is unknown is empty."""

    id: str
    id_kind: str  # as a record's, but an id of the user's is a "name" or a "row" number
    doi: str
    title: str  # its letters and digits
    year: int
    digest: str  # of the text
    opening: str
    file: str
    place: str  # where it is: a line of a file, or a stored document's id

    @classmethod
    def of(cls, record: Record) -> "Paper":
        id_, kind = record.id or "", str(record.id_kind)
        if kind == "own":
            kind = "paper" if id_ == record.doi else "row" if id_.isdecimal() else "name"
        title, text = "".join(words(record.title or "")), record.text
        about = (record.doi or "", title, record.year or 0, digest(text), text[:_OPENING])
        return cls(id_, kind, *about, record.file, record.place)

    @property
    def has_own_id(self) -> bool:
        return self.id_kind in ("name", "row")

    @property
    def service(self) -> str:
        """The one whose number its id is, if any."""
        maker = self.id.partition(":")[0] if self.id_kind == "paper" else ""
        return "" if maker == "text" else maker


def same_paper(a: Paper, b: Paper, listed_together: bool) -> str | None:
    """What shows the two to be one paper, if anything does.

    A file that lists both is taken at its word: it gives one paper one id and one title.
    """
    one_title = bool(a.title) and a.title == b.title
    two_titles = differ(a.title, b.title)
    if a.id == b.id and "name" in (a.id_kind, b.id_kind) and not listed_together and alike(a, b):
        return "id and text"
    if differ(a.doi, b.doi) or (two_titles and listed_together):
        return None
    two_ids = a.id != b.id and a.has_own_id and b.has_own_id
    if a.doi and b.doi:
        if alike(a, b):
            return "DOI and text"
        # The chapters of a book share its DOI, and so do the sections of a paper.
        names = sum(each.id_kind == "name" for each in (a, b) if a.id != b.id)
        if one_title:
            return None if names == 2 or (two_ids and listed_together) else "DOI and title"
        return None if two_titles or names or listed_together else "DOI"
    if a.id == b.id and a.id_kind != "row":
        return "id and text" if alike(a, b) else None if two_titles else "id"
    telling = one_title and len(a.title) >= _TELLING_TITLE
    # Services date a paper by its first day online, or by its issue.
    if two_titles or (a.year and b.year and abs(a.year - b.year) > telling):
        return None
    if a.id == b.id:
        return "id and text" if alike(a, b) else "id and title" if telling else None
    # A service gives the volumes of one proceedings one title and one text, and a number each.
    if a.service and a.service == b.service:
        return None
    if one_title and not (two_ids and listed_together) and alike(a, b):
        return "title and text"
    return None


def differ(a: object, b: object) -> bool:
    """Whether both are known, and are not the same."""
    return bool(a and b and a != b)


def alike(a: Paper, b: Paper) -> bool:
    """Whether the texts are one, but for a notice, a cut or a small correction."""
    if a.digest == b.digest:
        return True
    short, long = sorted((words(a.opening), words(b.opening)), key=len)
    if short and f" {' '.join(short)} " in f" {' '.join(long)} ":
        return True
    runs, others = (set(zip(each, each[1:], each[2:], strict=False)) for each in (short, long))
    return len(runs & others) >= max(_SHARED_RUNS, _SHARE * len(runs))


@lru_cache(maxsize=256)
def words(text: str) -> tuple[str, ...]:
    """Without the case, accents, markup and punctuation in which services differ."""
    plain = unicodedata.normalize("NFKD", _TAG.sub("", html.unescape(text))).casefold()
    return tuple(_WORD.findall(re.sub("[\u0300-\u036f]", "", plain)))


def digest(text: str) -> str:
    return sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:32]


def second_id(paper: Paper) -> str:
    """For a paper whose id belongs to another."""
    return f"{paper.id}~{digest(paper.title or paper.digest)[:8]}"


def called(record: Record) -> str:
    """A paper as a message names it."""
    name = " ".join((record.title or record.text[:200]).split())
    return f'"{name if len(name) <= 60 else name[:57] + "..."}"'


class Register:
    """Papers in a temporary file, so that memory does not grow with their number."""

    _ANY = "SELECT 1 FROM papers WHERE id = ? OR doi = ? OR title = ? LIMIT 1"
    # The closest first. The limit keeps thousands of papers with one title from taking hours.
    _NEAR = " UNION ALL ".join(
        f"SELECT * FROM (SELECT rowid, * FROM papers WHERE {shared} LIMIT 20)"
        for shared in (
            "id = ?1 AND digest = ?4",
            "doi = ?2 AND title = ?3 AND digest = ?4",
            "id = ?1",
            "?2 != '' AND doi = ?2 AND title = ?3",
            "?2 != '' AND doi = ?2",
            "?3 != '' AND title = ?3",
        )
    )

    def __init__(self) -> None:
        self._db = sqlite3.connect("", check_same_thread=False)
        self._db.execute(f"CREATE TABLE papers ({', '.join(Paper._fields)})")
        for number, columns in enumerate(("id, digest", "doi, title, digest", "title")):
            self._db.execute(f"CREATE INDEX index{number} ON papers ({columns})")

    def add(self, papers: Iterable[Paper]) -> None:
        marks = ", ".join("?" * len(Paper._fields))
        self._db.executemany(f"INSERT INTO papers VALUES ({marks})", papers)

    def near(self, paper: Paper) -> Iterator[Paper]:
        """Those that share its id, its DOI, its title or, for lack of these two, its text."""
        keys = (paper.id, paper.doi or None, paper.title or None)
        if (paper.doi or paper.title) and not self._db.execute(self._ANY, keys).fetchone():
            return iter(())  # as for most papers, and much sooner
        rows = self._db.execute(self._NEAR, (paper.id, paper.doi, paper.title, paper.digest))
        return map(Paper._make, {row[0]: row[1:] for row in rows}.values())

    def close(self) -> None:
        self._db.close()
