"""What is left of a name when the ways of writing it are taken away."""

import re
import unicodedata
from collections.abc import Container
from functools import lru_cache

from ..concepts.keys import name_key
from ..text.latex import GREEK
from ..text.lexicon import FUNCTION_WORDS
from ..text.plurals import is_plural, singular
from ..text.spelling import american
from ..text.vocabulary import row_of
from ..text.wordlists import GENERIC_NOUNS, UNITS, words

# Like a count, these pick out some of a kind.
_PICKERS = "(?i:all the|different|other|various)"
_COUNTS = r"(?i:two|three|four|five|six|seven|eight|nine|ten|\d[\d,]+)"
_PICKS = re.compile(rf"{_PICKERS} (?=[a-z]|[A-Z]{{2}})(?!(?:of|and|or) )")
_COUNT = re.compile(rf"{_COUNTS} ([a-z]{{4,}})")
# Such a spelling is the last to name a concept: "three tracks". DuckDB reads this pattern too.
SOME_OF_A_KIND = rf"^(?:{_PICKERS} [a-z]|{_COUNTS} [a-z]+$)"
_SHORT_FORM_IN_BRACKETS = re.compile(r"(?<=[a-z]) \((?![IVX]+\))[a-z]?[A-Z]{2,}s?\)")
_MEANS = words("approach method methodology procedure technique")
_TECHNIQUE = re.compile(r"(?:scopy|graphy|[eo]metry|diffraction)$")
_ACTION = re.compile(rf".{{3}}(?:ing|[st]ion|ment|sis)$|{_TECHNIQUE.pattern}")
# A head that adds nothing to a word with such an ending.
_NEEDLESS_HEADS = dict.fromkeys(_MEANS | {"process"}, _ACTION) | dict.fromkeys(
    words("analysis experiment measurement study"), _TECHNIQUE
)
_PROPERTY = re.compile(r"(?<!func)(?:tion)$|(?:sion|ing|ment|sis|ity|[ae]nce|ure|ness|th|ics|ory)$")
# A short stem's noun has mostly gone its own way: station, mission, basement.
_VERB_ENDING = re.compile(
    r"(?:(?<=.{4})(?:at(?:ed|ing|ion)|ed|ing)|(?<=.{5})e?ment|(?<=.{4}[st])ion)$"
)
_NOUN_ENDING = re.compile(r"(?:ment|[st]ion)$")
_RAREST = 50_000  # the rank of a word that is not one piece
_DERIVED = re.compile(r"(?<=[a-z]{3}ic)al(?:ly)?$|(?<=[a-z]{4}al)ly$")
_SOUNDS = str.maketrans("kyz", "cis")
_DIGITS = {
    word: str(number)
    for row in ("one two three four five six seven eight nine ten", "i II III IV v VI VII VIII IX")
    for number, word in enumerate(row.split(), 1)
    if len(word) > 1
}
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_MARKS = words("first second third fourth non not no anti un pseudo quasi semi").union(GREEK)


def core_words(text: str, key: str, modifiers: Container[str] = ()) -> list[str]:
    """The key's words, less those that add nothing, in one spelling and one order.

    `modifiers` are the opening words that a model has learnt to do without. Before a single
    noun even they may make a term: "given name", "corresponding author".
    """
    bare = _SHORT_FORM_IN_BRACKETS.sub("", text) if "(" in text else text
    if picks := _PICKS.match(bare):
        bare = bare[picks.end() :]
    while (parts := first_word(bare)) and parts[0] in modifiers and " " in parts[1]:
        bare = parts[1]
    count = _COUNT.fullmatch(bare)
    if count and is_plural(count[1]) and singular(count[1]) not in UNITS:
        bare = count[1]
    found = spelt_words(key if bare == text else name_key(bare))
    if len(found) > 1 and GENERIC_NOUNS.isdisjoint(found[-2:-1]):
        # "annealing process" is annealing, but "Gaussian process" and "kernel method" are terms.
        if (ending := _NEEDLESS_HEADS.get(found[-1])) and ending.search(found[-2]):
            found.pop()
        elif found[-1] in _MEANS:
            found[-1] = "method"
    if "of" in found and sum(word in FUNCTION_WORDS for word in found) == 1:
        place = found.index("of")
        if place and _PROPERTY.search(found[place - 1]):
            found = found[place + 1 :] + found[:place]
    return found


def first_word(text: str) -> tuple[str, str] | None:
    """It in lower case, and the rest. None for a title or a list: "New York", "new or old"."""
    first, _, rest = text.partition(" ")
    is_title = first[:1].isupper() and rest[:2].istitle()
    if not rest[:1].isalnum() or is_title or rest.partition(" ")[0] in FUNCTION_WORDS:
        return None
    return (first.lower(), rest) if first[1:].islower() else None


def outline(core: list[str]) -> str:
    """What near spellings share: "optic fibre" and "optical fibre", "disk" and "disc"."""
    return "".join([*map(_root, core[:-1]), *map(_sound, map(stem, core[-1:]))])


@lru_cache(maxsize=1 << 16)
def _root(word: str) -> str:
    return _sound(_DERIVED.sub("", word))


@lru_cache(maxsize=1 << 16)
def _sound(word: str) -> str:
    if len(word) < 7 or not word.isalpha():  # "poet" is not "pet"
        return re.sub("sk$", "sc", word)
    return word.replace("ph", "f").replace("oe", "e").translate(_SOUNDS)


def spelt_words(key: str) -> list[str]:
    """In lower case and American spelling, with no accents, and with digits for numbers."""
    found: list[str] = []
    for word in map(_spelt, key.split()):
        if word in ("dimensional", "d") and found and found[-1].isdigit():
            found[-1] += "d"
        else:
            found.append("1" if word == "i" and found[-1:] == ["type"] else word)
    return found


def stem(word: str) -> str:
    """Joins a verb's forms ("simulated", "simulation"), but not "cluster" and "clustering"."""
    return _VERB_ENDING.sub("~", word)


def has_own_sense(noun: str, verb: str) -> bool:
    """A noun that is far commoner than its verb has left it behind: "department", "departed"."""
    if not _NOUN_ENDING.search(noun) or _NOUN_ENDING.search(verb) or (rank := row_of(noun)) is None:
        return False
    endings = ("ed", "ing", "ated", "ating") if noun.endswith("ation") else ("ed", "ing")
    forms = (_VERB_ENDING.sub(ending, noun) for ending in endings)
    return min(row_of(form) or _RAREST for form in forms) > 3 * rank


def numbers(found: list[str]) -> list[str]:
    return _NUMBER.findall(" ".join(found))


def marks(found: list[str]) -> list[str]:
    """What tells the members of a series apart: numbers, letters, ordinals and negations."""
    return sorted(numbers(found) + [w for w in found if w in _MARKS or len(w) == 1 and w.isalpha()])


def is_short_form(key: str) -> bool:
    """A key keeps capitals only in short forms and symbols."""
    return " " not in key and key != key.lower()


@lru_cache(maxsize=1 << 16)
def _spelt(word: str) -> str:
    if word in _DIGITS:
        return _DIGITS[word]
    if not word.isascii():
        letters = unicodedata.normalize("NFD", word)
        word = "".join(c for c in letters if not "\u0300" <= c <= "\u0333") or word
    return american(word) if word.islower() else word.lower()
