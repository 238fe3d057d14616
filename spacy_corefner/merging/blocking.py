"""Which names are compared at all: block keys, and the pairs of a block that could be one."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from ..concepts.formulas import formulas
from ..concepts.identity import SPLIT, Identity
from ..concepts.keys import name_key
from ..text.lexicon import FUNCTION_WORDS
from ..text.plurals import singular
from ..text.wordlists import CLASSIFIERS, TITLES
from .variants import (
    core_words,
    has_own_sense,
    is_short_form,
    marks,
    numbers,
    outline,
    spelt_words,
    stem,
)

# A key that more names share says little about any two of them. Such a block gives no links.
LARGEST_BLOCK = 200
_MOST_ALIASES = 8
_LONGEST_NAME = 200  # characters; anything longer is a clause
_LONGEST_SYMBOL = 5
# An alias counts if this share of the name's documents give it: one wrong cluster in a
# hundred documents is no evidence.
_USUAL = 0.2
# The share of the documents that give an alias which must agree on what it stands for.
AGREED = 0.85
# One wrong cluster can pair any two names, so an alias in other words needs this many documents.
_WITNESSES = 2
_SAY_NOTHING = TITLES | CLASSIFIERS | {"of", "and"}
# A name that this many documents use is a term, unless the other name is far commoner.
_ESTABLISHED = 5


class Name(NamedTuple):
    """All that a corpus says of the concepts that have one identity."""

    key: str  # as it is stored
    text: str  # the most usual spelling
    label: str  # the majority's
    documents: int = 1
    # Each other name that a document gave the concept, and in how many documents. In any order.
    aliases: tuple[tuple[str, int], ...] = ()


class Profile:
    """What blocking and the features read from a name."""

    def __init__(self, name: Name, modifiers: Container[str] = ()) -> None:
        self.name, self.key = name, name.key.partition(SPLIT)[0]
        # The keys of its usual aliases, each with its number of documents.
        self.aliases: dict[str, int] = {}
        for text, count in sorted(name.aliases, key=lambda a: (-a[1], a[0]))[:_MOST_ALIASES]:
            if (key := name_key(text)) != self.key:
                self.aliases[key] = min(self.aliases.get(key, 0) + count, name.documents)
        self.aliases = {k: n for k, n in self.aliases.items() if n >= _USUAL * name.documents}
        if any(_counts_first_word(alias, self.key) for alias in self.aliases):
            modifiers = ()
        self.core = core_words(name.text, self.key, modifiers)
        self.form = "".join([*self.core[:-1], *map(stem, self.core[-1:])])
        self.outline = outline(self.core)

    @cached_property
    def words(self) -> list[str]:
        return spelt_words(self.key)

    @cached_property
    def letters(self) -> str:
        return "".join(self.words)

    @cached_property
    def beginnings(self) -> set[str]:
        return {word[:4] for word in self.core if word not in FUNCTION_WORDS}


Pair = tuple[Profile, Profile]


def _counts_first_word(alias: str, key: str) -> bool:
    """No word is empty where it gives a letter: "arbitrary waveform generator (AWG)"."""
    initials = "".join(word[0] for word in key.split())
    return is_short_form(alias) and len(initials) > 1 and alias.lower().startswith(initials[:2])


def block_keys(name: Name, modifiers: Container[str] = ()) -> list[str]:
    """Only names that share one of these are compared."""
    if len(name.key) > _LONGEST_NAME or (SPLIT in name.key and Identity.of(name.key).proper.kind):
        return []
    profile = Profile(name, modifiers)
    forms = sorted({f"~{profile.form}", f"~{profile.outline}"})
    return [*forms, *(f"={key}" for key in sorted({profile.key, *profile.aliases}))]


def blocks_of(names: Sequence[Name], modifiers: Container[str] = ()) -> list[list[Name]]:
    """The blocks that can give links."""
    blocks = defaultdict(list)
    for name in names:
        for key in block_keys(name, modifiers):
            blocks[key].append(name)
    return [block for block in blocks.values() if 1 < len(block) <= LARGEST_BLOCK]


def candidate_pairs(block: Sequence[Name], modifiers: Container[str] = ()) -> Iterator[Pair]:
    """The pairs for the model to score, each with the lesser key first."""
    if not 1 < len(block) <= LARGEST_BLOCK:
        return
    profiles = [Profile(name, modifiers) for name in sorted(block)]
    # The block is not told its key. An alias is judged only where all who give it are present.
    common = set.intersection(*({p.key, *p.aliases} for p in profiles))
    for a, b in combinations(profiles, 2):
        if a.key == b.key:  # parted by the user, or by their ids
            continue
        if a.form == b.form:
            related = a.letters == b.letters or not _both_established(a, b)
        elif a.outline == b.outline:
            related = not _both_established(a, b)
        elif a.key in common and a.key in b.aliases:
            related = _stands_for(a, b, profiles)
        elif b.key in common and b.key in a.aliases:
            related = _stands_for(b, a, profiles)
        else:
            related = share_short_form(a, b) and not a.beginnings.isdisjoint(b.beginnings)
        if related and not must_differ(a, b):
            yield a, b


def mean_the_same(a: Profile, b: Profile) -> bool:
    """Of two names that are given one alias."""
    return a.beginnings == b.beginnings or a.outline == b.outline or a.form == b.form


def share_short_form(a: Profile, b: Profile) -> bool:
    return any(key in b.aliases and is_short_form(key) for key in a.aliases)


def must_differ(a: Profile, b: Profile) -> bool:
    """Differences that no score overrules: IL-6 and IL-8, CO and Co, linear and non-linear."""
    cased = {singular(word.lower()): word for word in a.key.split()}
    if any(cased.get(singular(word.lower()), word) != word for word in b.key.split()):
        return True
    if a.form == b.form:
        if len(a.form) <= 2 and a.form[:1].isalpha():  # a symbol: s-1 and s1
            return True
        if a.letters == b.letters and len(a.letters) <= _LONGEST_SYMBOL and a.letters.isalpha():
            return len(a.letters) <= 3 or _capitals(a) != _capitals(b)  # C-O and CO
        heads = "".join(a.core[-1:]), "".join(b.core[-1:])
        parted = has_own_sense(*heads) or has_own_sense(*heads[::-1])
        return parted or numbers(a.core) != numbers(b.core)
    ours, theirs = formulas(a.name.text), formulas(b.name.text)
    if ours != theirs and ((ours and theirs) or not set(a.core).isdisjoint(b.core)):
        return True
    if is_short_form(a.key) != is_short_form(b.key) and set(a.core).isdisjoint(b.core):
        return False  # CO2 and carbon dioxide
    return marks(a.core) != marks(b.core) or _negates(a, b) or _negates(b, a)


def _capitals(profile: Profile) -> int:
    return sum(map(str.isupper, profile.name.text[1:]))


def _negates(a: Profile, b: Profile) -> bool:
    return any(no + word in a.core for no in ("non", "un", "in", "anti", "a") for word in b.core)


def _both_established(a: Profile, b: Profile) -> bool:
    """As "new physics" and "physics" are."""
    fewer, more = sorted((a.name.documents, b.name.documents))
    return fewer >= _ESTABLISHED and fewer * 20 > more


def _stands_for(alias: Profile, full: Profile, block: list[Profile]) -> bool:
    """Whether the corpus gives the alias one meaning, and often enough for how much it is used."""
    # A text calls its "parent Hamiltonian" the Hamiltonian, and the next text means another.
    proper = all(word[0].isupper() or word in FUNCTION_WORDS for word in full.name.text.split())
    if set(alias.core) < set(full.core) and not (proper and full.name.text[0].isupper()):
        return False
    # Nor is a class its kind. An undefined Q is a variable.
    if set(full.core) < set(alias.core) or len(alias.key) == 1:
        return False
    votes: Counter[bool] = Counter()
    for other in block:
        votes[mean_the_same(other, full)] += other.aliases.get(alias.key, 0)
    least = alias.name.documents * (0.02 if is_short_form(alias.key) else _USUAL)
    if _says_more(alias, full):
        least = max(least, _WITNESSES)
    return votes[True] >= max(least, AGREED * votes.total())


def _says_more(alias: Profile, full: Profile) -> bool:
    """Whether the alias has a word of its own: "young stars" for "old stars", not "Dr Marsh"."""
    if any(map(is_short_form, alias.key.split())):
        return False
    return any(word[:4] not in full.beginnings and word not in _SAY_NOTHING for word in alias.core)
