"""Chemical formulas within a name. Two that differ by an element are two substances."""

import re
from functools import lru_cache

_ELEMENTS = (
    "A[cglmrstu]|B[aeikr]?|C[adeflmorsu]?|Dy|E[rsu]|F[emr]?|G[ade]|H[efgo]?|I[nr]?|Kr?|L[airu]|"
    "M[gno]|N[abdeip]?|Os?|P[abdmortu]?|R[abehnu]|S[bceimnr]?|T[abcehilm]|U|V|W|Xe|Yb?|Z[nr]"
)
_FORMULA = re.compile(rf"(?<![A-Za-z\d])(?:(?:{_ELEMENTS})(?:\d+(?:\.\d+)?)?){{2,}}(?![A-Za-z\d])")
_SUBSCRIPT = re.compile(r"\((\d+)\)")  # as Web of Science writes it: SiO(2)


@lru_cache(maxsize=1 << 12)
def formulas(name: str) -> frozenset[str]:
    """Those with a two-letter element or a number. "CNS" and "NPs" are as likely short forms."""
    found = _FORMULA.findall(_SUBSCRIPT.sub(r"\1", name))
    return frozenset(each for each in found if not re.fullmatch("[A-Z]+s?", each))
