"""DOIs, years, counts and lists, from the forms in which people and services write them."""

import re
import unicodedata
from urllib.parse import unquote

_DOI = re.compile(r"(?<![\d.])10\.\d+(?:\.\d+)*/\S+")
_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?=(?:\d{4})?(?!\d))")
# A spreadsheet may show a year as it does any number.
_GROUPED_YEAR = re.compile(r"^([12])[,.' ](\d{3})(?=[.,]0+$|$)")


def to_doi(value: object) -> str | None:
    """`https://doi.org/10.1/AB` as `10.1/ab`. What holds no DOI, such as `NA`, is None."""
    if not isinstance(value, str):
        return None
    match = _DOI.search(unquote(value) if "://" in value else value)
    return match[0].rstrip(".,;").lower() if match else None


def to_year(value: object) -> int | None:
    """The year of `2019`, `2019.0`, `2019 Mar`, `2019//` or `Mon, 2 Apr 2019`."""
    text = unicodedata.normalize("NFKC", str(value)) if isinstance(value, str | int | float) else ""
    match = _YEAR.search(_GROUPED_YEAR.sub(r"\1\2", str(to_count(text) or text)))
    return int(match[0]) if match else None


def to_count(text: str) -> int | None:
    """`1204`, `1,204`, `1204.0` or `1.204E+03` as a number."""
    if re.fullmatch(r"\d(?:\.\d+)?[eE]\+?0?\d", text):
        return round(float(text))
    match = re.fullmatch(r"(\d{1,9}|\d{1,3}(?:[,.'\s]\d{3}){1,2})(?:\.0)?", text)
    return int(re.sub(r"\D", "", match[1])) if match else None


def to_keywords(value: str | list[str]) -> list[str]:
    """Commas part keywords only in one string that has no stronger mark."""
    marks = "," if isinstance(value, str) and not re.search("[;|\n]", value) else "[;|\n]"
    return _parted(value, rf"(?<!\d){marks}|{marks}(?!\d)" if marks == "," else marks)


def to_authors(value: str | list[str]) -> list[str]:
    """A comma may also stand within a name: `Doe, A., Roe, S.` and `Doe A, Roe S` are two each."""
    if not isinstance(value, str) or re.search("[;|\n]", value):
        return _parted(value, "[;|\n]")
    names = _parted(value, r",? and |(?<=\.), ")
    parts = _parted(names, ",")
    return parts if all(" " in part for part in parts) else names


def _parted(value: str | list[str], marks: str) -> list[str]:
    texts = [value] if isinstance(value, str) else value
    parts = (" ".join(part.split()) for text in texts for part in re.split(marks, text))
    return [part for part in parts if part and not re.fullmatch(r"\[No .*\]|N/?A", part)]
