"""The names of people, organisations and places: their parts, and when one is short for another."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ..text.genders import SEX_OF_TITLE, sex_of_name
from ..text.lexicon import FUNCTION_WORDS
from ..text.spelling import american
from ..text.vocabulary import prefers_lower_case
from ..text.wordlists import TITLES, words

PERSON, BODY, PLACE = "person", "organisation", "place"
_KINDS = {
    **dict.fromkeys(words("PER PERS PERSON"), PERSON),
    **dict.fromkeys(words("ORG ORGANISATION ORGANIZATION COMPANY CORPORATION"), BODY),
    **dict.fromkeys(words("LOC LOCATION GPE FAC PLACE"), PLACE),
}
_TITLES = TITLES | words(
    "mx messrs mme hon rep representative congressman congresswoman secretary premier ambassador "
    "director executive officer chairwoman inspector detective sergeant sgt lieutenant lt admiral"
)
# These are surnames too, so they count only at the start.
_RANKS = words("king queen prince princess pope emperor sheikh father sister bishop rabbi imam")
_DEGREES = words("phd md esq mp qc kc obe mbe cbe")
_GENERATIONS = words("jr sr ii iii iv v vi vii viii ix xi xii xiii xiv xv xvi")
_PARTICLES = words("al bin da de del della der den di du el la le van von")
# Each legal form, to its usual abbreviation.
LEGAL_FORMS = {
    **{form: form for form in words("inc corp co ltd llc llp lp plc pty pvt pte gmbh kg kgaa ag")},
    **{form: form for form in words("se sa sas sarl spa srl nv bv ab asa oy oyj kk")},
    **{"incorporated": "inc", "corporation": "corp", "company": "co", "limited": "ltd"},
}
_WORD = re.compile(r"[^\W_]+(?:['’-][^\W_]+)*\+*|&")
_DOTTED = re.compile(r"\b(?:[A-Za-z]\. ?)+[A-Za-z]\b\.?|\bPh\.D\b")
_POSSESSIVE = re.compile(r"['’]s\b")
_LONGEST_ACRONYM = 6


class Proper(NamedTuple):
    """A name without its titles and punctuation. Any other name has no `kind`, and no parts."""

    kind: str = ""
    # In lower case and without accents. An acronym keeps its capitals.
    words: str = ""
    # A firm's legal form, or a person's "jr".
    tail: str = ""
    # As a title shows it, where there is only a surname.
    sex: str = ""

    @property
    def letters(self) -> str:
        return self.words.replace(" ", "").lower()

    @property
    def is_acronym(self) -> bool:
        return self.words.isupper()

    @property
    def is_short(self) -> bool:
        """Whether it takes a context to tell who is meant: "Smith", "J. Smith", "Delta", "ABC"."""
        *given, _ = self.words.split() or [""]
        if self.kind == PERSON:
            return all(len(word) == 1 or word in _PARTICLES for word in given)
        return not self.tail and (self.is_acronym or (self.kind == BODY and not given))


@lru_cache(maxsize=1 << 12)
def read_proper(name: str, label: str, before: str = "") -> Proper:
    """`before` is the word before the name, which may be its title."""
    kind = _KINDS.get(label.upper(), "")
    # Some schemes give these labels to "the doctors" and "a village" too.
    if not kind or (name.islower() and prefers_lower_case(name.split()[-1])):
        return Proper()
    plain = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    plain = _POSSESSIVE.sub("", plain)
    return (_person(plain, before) if kind == PERSON else _other(plain, kind)) or Proper()


def without_titles(name: str) -> str:
    """A person's name as it is shown. "Dr Marsh" needs its title."""
    found = name.split()
    rest = found[_titles([word.lower().rstrip(".") for word in found]) :]
    return " ".join(rest) if len(rest) > 1 else name


def _titles(found: list[str]) -> int:
    """How many words are titles, or parts of one such as "Prime Minister"."""
    count = max((i + 1 for i, word in enumerate(found[:-1]) if word in _TITLES), default=0)
    return count + (count + 1 < len(found) and found[count] in _RANKS)


def _person(name: str, before: str) -> Proper | None:
    parts = [_words(part) for part in name.split(",")]
    if len(parts) == 2 and len(parts[0]) == 1 and not _after_name(parts[1]):  # Okafor, Jane
        parts.reverse()
    found, tail = [word for part in parts for word in part], ""
    while len(found) > 1 and _after_name(found[-1:]):
        tail = last if (last := found.pop()) in _GENERATIONS else tail
    count = _titles(found)
    titles = [before.lower().rstrip("."), *found[:count]]
    person = Proper(PERSON, " ".join(found[count:]), tail)
    sex = next(filter(None, map(SEX_OF_TITLE.get, reversed(titles))), "")
    return person._replace(sex=sex if person.is_short else "") if found else None


def _words(name: str) -> list[str]:
    """Of a person's name. "JK Rowling" has two initials."""
    name = re.sub(r"\b(?:Ph\.D|M\.D)\.?$", "phd", name)
    name = re.sub(r"^(?!MR|MS|DR)([A-Z])([A-Z])(?= [A-Z][a-z])", r"\1 \2", name)
    return [re.sub("['’-]", "", word) for word in _WORD.findall(name.lower())]


def _after_name(found: list[str]) -> bool:
    return bool(found) and (found[0] in _GENERATIONS or found[0] in _DEGREES)


def _other(name: str, kind: str) -> Proper | None:
    name = _DOTTED.sub(lambda dotted: re.sub(r"[. ]", "", dotted[0]) + " ", name)
    written = _WORD.findall(name.replace("-", " "))
    tail: list[str] = []
    while kind == BODY and len(written) > 1 and written[-1].lower() in LEGAL_FORMS:
        tail.insert(0, LEGAL_FORMS[written.pop().lower()])
        if len(written) > 1 and written[-1] in ("&", "and"):
            written.pop()
    if len(written) == 1 and written[0].isupper() and 1 < len(written[0]) <= _LONGEST_ACRONYM:
        return Proper(kind, written[0], " ".join(tail))
    found = [american(re.sub("['’]", "", word.lower())) for word in written]
    found = [{"&": "and", "saint": "st", "mount": "mt"}.get(word, word) for word in found]
    found = [word for word in found if word != "the"]
    return Proper(kind, " ".join(found), " ".join(tail)) if found else None


def acronyms(name: Proper) -> Iterator[str]:
    """BBC counts its "Corporation" and IBM does not; BoE counts its "of" and FBI does not."""
    found = name.words.split()
    for rest in ([], name.tail.split()[:1]):
        for kept in (found, [word for word in found if word not in FUNCTION_WORDS]):
            if len(kept) > 1:
                yield "".join(word[0] for word in kept + rest)


def abridges(short: Proper, full: Proper) -> bool:
    """Whether the first name says nothing that the second does not."""
    if (short.kind == PERSON) != (full.kind == PERSON):
        return False
    if short.kind == PERSON:
        return _abridges_person(short, full)
    if not set(short.tail.split()) <= set(full.tail.split()):
        return False
    # An acronym keeps its capitals, and so opens nothing: BBC News is a part of the BBC.
    opens = short.kind == BODY and full.words.startswith(f"{short.words} ")
    spelt = short.is_acronym and short.letters in acronyms(full)
    return short.letters == full.letters or opens or spelt


def _abridges_person(short: Proper, full: Proper) -> bool:
    *given, last = short.words.split()
    *whole, surname = full.words.split()
    if short.tail not in ("", full.tail) or (short.sex and _sex(full) not in ("", short.sex)):
        return False
    if short.letters == full.letters:
        return True
    if last != surname:
        return not given and whole[:1] == [last]
    rest = iter(whole)
    return all(any(word in (other, other[0]) for other in rest) for word in given)


def _sex(name: Proper) -> str:
    return name.sex if name.is_short else sex_of_name(name.words.split()[0])


def contradict(one: Proper, other: Proper) -> bool:
    """Whether no cluster should make these one. Names with nothing in common may be nicknames."""
    if not (one.kind and other.kind) or abridges(one, other) or abridges(other, one):
        return False
    if (one.kind == PERSON) != (other.kind == PERSON):
        return True
    ours, theirs = one.words.split(), other.words.split()
    if len(ours) == len(theirs) == 1 and all(map(prefers_lower_case, ours + theirs)):
        return True  # the Supplier and the Buyer
    if one.kind != PERSON:
        if one.letters == other.letters:  # Acme Inc. and Acme GmbH
            return True
        differing = set(ours) - set(theirs) and set(theirs) - set(ours)
        return bool(differing) and len(ours) == len(theirs) > 1 and ours[-1] == theirs[-1]
    if {_sex(one), _sex(other)} == {"f", "m"} or (one.tail and other.tail not in ("", one.tail)):
        return True
    if len(ours) > 1 and len(theirs) > 1:  # but Tim is Timothy, and a middle name may be used
        return ours[0][:2] != theirs[0][:2] and ours[0] not in theirs and theirs[0] not in ours
    return any(a == f"{b}s" or b == f"{a}s" for a in ours for b in theirs)  # Williams and William
