"""British and American spellings of a word as one."""

import re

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
