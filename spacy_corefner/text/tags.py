"""Parts of speech, as the Penn Treebank's tags, and a rule for words that no model has tagged."""

import re
from collections.abc import Sequence

from .lexicon import (
    AUXILIARIES,
    CONJUNCTIONS,
    DETERMINERS,
    POSSESSIVES,
    PREPOSITIONS,
    PRONOUNS,
    RELATIVES,
)
from .plurals import is_plural, singular
from .vocabulary import prefers_lower_case

NAMES = frozenset(["NNP", "NNPS"])
NOUNS = NAMES | {"NN", "NNS"}
VERBS = frozenset(["VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "MD"])
ADVERBS = frozenset(["RB", "RBR", "RBS"])
ADJECTIVES = frozenset(["JJ", "JJR", "JJS"])
RELATIVE = frozenset(["WDT", "WP", "WP$", "WRB"])
# In the order of the grammar model's outputs.
TAGS = (
    *sorted(NOUNS | VERBS | ADVERBS | ADJECTIVES | RELATIVE),
    *"CC CD DT EX FW IN LS PDT POS PRP PRP$ RP SYM TO UH".split(),  # noqa: SIM905
    *"$ '' `` , . : -LRB- -RRB- HYPH NFP ADD AFX".split(),  # noqa: SIM905
)
FROM_UNIVERSAL = {
    **{"NOUN": "NN", "PROPN": "NNP", "VERB": "VB", "AUX": "VB", "ADJ": "JJ", "ADV": "RB"},
    **{"ADP": "IN", "SCONJ": "IN", "CCONJ": "CC", "DET": "DT", "NUM": "CD", "INTJ": "UH"},
}

_CLOSED = {
    **dict.fromkeys(AUXILIARIES, "VBZ"),
    **dict.fromkeys(PREPOSITIONS, "IN"),
    **dict.fromkeys(CONJUNCTIONS, "CC"),
    **dict.fromkeys(DETERMINERS, "DT"),
    **dict.fromkeys(RELATIVES, "WDT"),
    **dict.fromkeys(PRONOUNS, "PRP"),
    **dict.fromkeys(POSSESSIVES, "PRP$"),
    **dict.fromkeys([":", ";", "--", "—"], ":"),
    **dict.fromkeys(".!?", "."),
    **dict.fromkeys("([", "-LRB-"),
    **dict.fromkeys(")]", "-RRB-"),
    **{",": ",", "-": "HYPH", "'s": "POS", "not": "RB", "n't": "RB"},
}
_ENDING = re.compile(r".+(?:(?P<VBN>[^e]ed)|(?P<VBG>.ing)|(?P<RB>.[^bimp]ly|.[ai]bly))")
# Many rare common words end or start so, and few names.
_COMMON_FORM = re.compile(
    r"...(?:tion|sion|ment|ness|[cilrsv]ity|ology|graphy|scopy|metry|ism|ist|ical|ional|tial|ous"
    r"|[st]ive|able|ible|[eao]tic|onic|ular|ized|ised|ated|[ilpt]ed|ally|[eglst]ly|ysis|ture|oxide"
    r"|[lnr]ium|[hlrz]ene)$|^(?:nano|micro(?!so)|multi|electro|photo|thermo|bio|poly|non)..."
)


def guess_tags(words: Sequence[str], opens: Sequence[bool]) -> list[str]:
    """By a word's class, capital and ending. `opens` marks the first word of each sentence."""
    return list(map(_guess, words, opens, [*words[1:], ""]))


def _guess(word: str, opens: bool, after: str) -> str:
    lower = word.lower()
    if lower in _CLOSED and (word == lower or word == "I" or (opens and word.istitle())):
        return _CLOSED[lower]
    if not any(map(str.isalpha, word)):
        return "CD" if any(map(str.isdigit, word)) else "SYM"
    if word != lower and not (opens and word.istitle() and _is_common(singular(lower), after)):
        return "NNP"
    ending = _ENDING.fullmatch(lower)
    return (ending and ending.lastgroup) or ("NNS" if is_plural(lower) else "NN")


def _is_common(word: str, after: str) -> bool:
    """In doubt, a capitalised word is a name. "However," is commoner with its capital."""
    return prefers_lower_case(word, 8 if after == "," else 1) or bool(_COMMON_FORM.search(word))
