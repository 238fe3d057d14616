"""DOIs and years, from the forms in which people and services write them."""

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
    match = _YEAR.search(_GROUPED_YEAR.sub(r"\1\2", text))
    return int(match[0]) if match else None
