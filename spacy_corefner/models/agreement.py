"""What a mention or a chain shows of its referent, and whether two can have the same one."""

import math
from dataclasses import dataclass, field

from ..records.clusters import Bounds
from ..text.genders import SEX_OF_TITLE, female_odds, is_common_word
from ..text.heads import is_content
from ..text.lexicon import KIND_OF
from ..text.reading import Reading
from ..text.tags import VERBS
from ..text.wordlists import TITLES

_TITLES = TITLES | set(SEX_OF_TITLE)
_SEX_OF_KIND = {"he": "m", "she": "f"}
# What is left of a link's probability when grammar speaks against it. Tags can be wrong.
UNLIKELY = 0.05
# The probability that it takes to join two names that share no word, as "Byron" and "George".
_OTHER_NAME = 0.9
# And to join "I" to a name or a description, which a narrator seldom has.
_NARRATOR = 0.8
_LONGEST_NAME = 8


@dataclass
class Traits:
    kinds: set[str] = field(default_factory=set)  # of its pronouns
    sexes: set[str] = field(default_factory=set)  # "f" or "m", by a pronoun or a title
    plural: bool = False  # a plural noun, or two names with "and"
    names: set[str] = field(default_factory=set)  # how the words of its proper names begin
    given: dict[str, str] = field(default_factory=dict)  # each name's first word, by its last
    speaker: str | None = None  # in a transcript

    def add(self, other: "Traits") -> None:
        self.kinds |= other.kinds
        self.sexes |= other.sexes
        self.plural |= other.plural
        self.names |= other.names
        self.given = other.given | self.given
        self.speaker = self.speaker or other.speaker


def read_traits(reading: Reading, span: Bounds) -> Traits:
    first, last = span
    last -= last > first and reading.tags[last] == "POS"
    text = reading.words[last].text
    if first == last and text.lower() in KIND_OF and not is_content(text):
        kind = KIND_OF[text.lower()]
        return Traits({kind}, {_SEX_OF_KIND[kind]} if kind in _SEX_OF_KIND else set())
    tags = reading.tags[first : last + 1]
    if len(tags) > _LONGEST_NAME or "IN" in tags or "," in tags:
        return Traits()
    if not text[0].isupper():
        return Traits(plural=tags[-1] == "NNS" and VERBS.isdisjoint(tags[1:]))
    name = [word.text for word in reading.words[first : last + 1]]
    if the := name[0] in ("the", "The"):
        del name[0]
    if "and" in name:
        return Traits(plural=not the and name[name.index("and") - 1].istitle())
    if not all(word.istitle() and is_content(word) for word in name):
        return Traits()
    before = [word.lower().rstrip(".") for word in name[:-1]]
    start = max((i + 1 for i, word in enumerate(before) if word in _TITLES), default=0)
    traits = Traits(names={word[:3] for word in name[start:]})
    if not the:
        if start and before[start - 1] in SEX_OF_TITLE and len(name) - start < 3:
            traits.sexes = {SEX_OF_TITLE[before[start - 1]]}
        # After a title, a name that stands alone is a surname.
        firsts = name[start:-1] if len(name) > 1 else name
        if given := next((word for word in firsts if not is_common_word(word)), None):
            traits.given = {name[-1]: given}
    return traits


def agreement(own: Traits, other: Traits, probability: float) -> float:
    """The factor on the probability of a link from a mention to a chain."""
    if own.speaker and other.speaker:
        return float(own.speaker == other.speaker)
    if len(own.sexes | other.sexes) > 1:
        return 0.0
    if probability < _OTHER_NAME and _have_other_names(own, other):
        return 0.0
    if own.kinds == {"I"} and probability < _NARRATOR and other.kinds.isdisjoint(("I", "you")):
        return 0.0
    if own.kinds == {"it"} and other.plural and "it" not in other.kinds:
        return UNLIKELY
    if bool(own.sexes) == bool(other.sexes):
        return 1.0
    person, rest = (own, other) if own.sexes else (other, own)
    # A title alone does not make a person: Duke Energy, King Street.
    if person.kinds & set(_SEX_OF_KIND) and (rest.plural or rest.kinds & {"it", "they"}):
        return UNLIKELY
    odds = max(map(female_odds, rest.given.values()), key=abs, default=0.0)
    # A name can speak against a link, but half of all people fit.
    return min(1.0, 2 / (1 + math.exp(-odds if "f" in person.sexes else odds)))


def _have_other_names(own: Traits, other: Traits) -> bool:
    """Names with no word in common, or one surname after two given names."""
    if not (own.names and other.names):
        return False
    for last, first in own.given.items():
        theirs = other.given.get(last, last)
        if last not in (first, theirs) and theirs[0] != first[0]:
            return first[:3] not in other.names
    return own.names.isdisjoint(other.names)
