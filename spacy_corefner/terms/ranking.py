"""Which phrases are terms, and how much each says about its collection."""

import re
from math import log, sqrt
from typing import NamedTuple

from ..concepts.keys import is_generic
from ..text.vocabulary import is_word, prefers_lower_case
from ..text.wordlists import BARE_NOUNS, GENERIC_NOUNS, UNITS, words
from .background import is_known, rate
from .shapes import has_adjective_ending, is_modifier
from .words import CLOSED, Word, name_words, phrase_key, term_key

# So few papers share too little, and a phrase that stands in one of them may be a term.
FEW_PAPERS = 30
# A phrase is half of a longer one that has this share of its uses.
BOUND = 0.75
# At least this share of a term's uses are noun phrases, by their tags.
AS_NOUN_PHRASE = 1 / 3
# A score grows with this power of the term's papers.
GROWTH = 0.7
# A word is technical if fewer of a million passages of the background have it.
_TECHNICAL = 2500
# How far one word must stand out to be a term.
_WORD = 3
# After these a phrase says something of a term, and is none: "simulation results".
_EMPTY_HEADS = words(
    "amount aspect concern context evidence example extent finding improvement increase issue "
    "kind overview paper perspective proportion result role way"
)
_PLAIN_HEADS = GENERIC_NOUNS | BARE_NOUNS
_OWNER = re.compile(r"\b[a-z]+['’]")  # "gamblers' beliefs", but not "Parkinson's disease"


class Evidence(NamedTuple):
    """What a collection shows of a phrase. All but `uses` and the shares count papers."""

    name: str
    papers: int
    uses: int
    given: int  # as a keyword, or with a short form
    whole: int  # as all of a noun phrase
    prominent: int  # in the title or the keywords
    noun_phrase: float  # the share of its uses in abstracts that look like a term
    in_entity: float
    bound: float  # the largest share that one longer phrase has


def keyness(found: Evidence, papers: int) -> float:
    """How many times commoner it is here than in English and science at large."""
    usual, keys = rate(term_key(found.name)), [word.key for word in name_words(found.name)]
    if not CLOSED.isdisjoint(keys):  # which the background does not count: "point of view"
        usual = max(usual, min((rate(k) for k in keys if k not in CLOSED), default=0) // 20)
    return found.papers / papers * 1e6 / usual


def is_term(found: Evidence, papers: int) -> bool:
    if found.given:
        return True
    if found.noun_phrase < AS_NOUN_PHRASE or _is_half(found):
        return False
    # What titles speak of is a subject, even if the tagger passes over it, as it does places.
    is_subject = found.prominent >= 2 or (found.prominent and found.papers >= 3)
    if found.in_entity < 0.25 and not is_subject:
        return False
    named = name_words(found.name)
    if not named or named[-1].key in _EMPTY_HEADS or is_modifier(named):
        return False
    if papers > FEW_PAPERS and not _is_established(found, named, papers):
        return False
    # Last, as it takes longest.
    return bool(is_subject and named[-1].key in BARE_NOUNS) or not is_generic(found.name)


def _is_established(found: Evidence, named: list[Word], papers: int) -> bool:
    """Whether enough papers use it, and in a way that shows it to be more than a description."""
    if len(named) == 1:
        return found.papers > 1 and named[0].key not in UNITS and _stands_out(found, papers)
    is_loose = named[-1].key in _PLAIN_HEADS or bool(_OWNER.search(found.name))
    is_technical = min(rate(word.key) for word in named) < _TECHNICAL
    if found.papers <= 3 and not found.prominent and _is_described(named):
        return False
    if found.papers == 1:
        return found.uses > 1 and is_technical and not is_loose and found.in_entity > 0.5
    if found.prominent:
        return True
    if is_loose:
        return found.whole > 1 and found.in_entity > 0.5 and found.papers > 3
    return found.whole > 3 or (found.in_entity > 0.5 and (is_technical or found.whole > 1))


def _is_described(name: list[Word]) -> bool:
    """Whether its first word is a passing quality, by having an adverb: "a sharp indenter"."""
    first = name[0].key
    is_quality = is_word(f"{first}ly") and not first.endswith(("al", "ic")) and name[1].joint == " "
    return is_quality and not is_known(phrase_key(name))


def _stands_out(found: Evidence, papers: int) -> bool:
    """Of one word: commoner here, standing alone, repeated by a paper that has it, in titles."""
    if _is_symbol(found.name):
        return found.uses > 2
    if prefers_lower_case(found.name.lower()):
        only_modifies = not found.whole or _alone(found) < 0.04
        if only_modifies or (found.in_entity < 0.5 and found.prominent < 3):
            return False
    repeats = found.uses / found.papers
    return sqrt(keyness(found, papers)) * _alone(found) * repeats * (0.5 + found.prominent) >= _WORD


def _alone(found: Evidence) -> float:
    return (found.whole + 0.5) / (found.papers + 1)


def _is_half(found: Evidence) -> bool:
    """Whether it is only a part of other terms: "force microscopy", "large-scale"."""
    if _is_symbol(found.name):
        return False
    is_one = " " not in found.name
    if is_one and len(name_words(found.name)) > 1:
        return found.whole < min(found.papers / 2, 5)
    if found.bound >= BOUND or (found.name.istitle() and not is_one):
        return found.whole < min(found.papers / 3, 3)
    if not is_one:
        return not found.whole and found.prominent < 2
    if has_adjective_ending(found.name):
        return _alone(found) < 0.1  # "magnetic"
    return not found.whole and found.prominent < 2 and (found.papers < 3 or found.bound >= 0.5)


def score(found: Evidence, papers: int) -> float:
    """In many papers, but few elsewhere; standing alone; in titles; and more than a plain word."""
    named = name_words(found.name)
    alone = _alone(found)
    prominent = (found.prominent + 0.25) / (found.papers + 2)
    is_plain = named[-1].key in GENERIC_NOUNS if named[1:] else not _is_symbol(found.name)
    form = 2 if found.given or not is_plain else 1
    return found.papers**GROWTH * log(1 + keyness(found, papers)) * alone * sqrt(prominent) * form


def quality(score: float, papers: int) -> float:
    """A score without the term's size: high for "shingled recording", and low for "gain"."""
    return score / papers**GROWTH


def _is_symbol(name: str) -> bool:
    """A formula or a short form, which is a term even if it only ever modifies another: FePt."""
    return " " not in name and all(not part[1:].islower() for part in name.split("-"))
