"""The spellings of one word: British and American, and with a hyphen after its prefix."""

import re

from .wordlists import words

# These are no words: "non-smoker" does not speak of smokers, nor "co-occurrence" of cobalt.
PREFIXES = words(
    "anti bi bio co de e ex inter intra macro meta micro mid multi nano neo non poly post pre "
    "pseudo quasi re self semi socio sub super trans ultra un"
)
AMERICAN = [
    (re.compile(british), american)
    for british, american in [
        (r"(?<=...)our(?=$|al|ed|ing|hood|less|ful)", "or"),
        (r"(?<=...[iy])s(?=e$|ed$|er$|ing$|ation|ab)", "z"),
        (r"(?<=..[bt])re$", "er"),
        (r"(?<=..[aeo])ll(?=ing$|ed$|er$)", "l"),
        (r"(?<=[a-z])ae(?=[a-z]{2})|^oe", "e"),
        (r"(?<=.log)ue$|(?<=gram)me$", ""),
        (r"^sulph", "sulf"),
        (r"^ageing", "aging"),
        (r"^aluminium", "aluminum"),
        (r"^grey", "gray"),
    ]
]


def american(word: str) -> str:
    """Of a lower-case word in the singular. It is for comparing: "contour" becomes "contor"."""
    for british, replacement in AMERICAN:
        word = british.sub(replacement, word)
    return word
