"""A short form inside a longer name, whose own document does not define it: "PTSD symptoms"."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from ..concepts.identity import SPLIT
from .blocking import AGREED, Name, Profile, mean_the_same
from .merger import Link
from .variants import is_short_form


def spelt_out(names: Iterable[Name], keys: Iterable[str]) -> Iterator[Link]:
    """From each such key, to the keys that it would have with the corpus's agreed long forms.

    Of the names, only those that have a short form as an alias matter.
    """
    given = defaultdict(list)
    for profile in (Profile(name) for name in names if name.aliases and SPLIT not in name.key):
        for alias in profile.aliases:
            if len(alias) > 1 and is_short_form(alias) and alias not in profile.key.split():
                given[alias].append(profile)
    meanings = {short: _agreed(short, profiles) for short, profiles in given.items()}
    for key in (key for key in keys if " " in key and SPLIT not in key):
        found = key.split()
        for i, word in enumerate(found):
            for long in meanings.get(word, ()):
                yield Link(key, " ".join([*found[:i], long, *found[i + 1 :]]), 1.0, "abbreviation")


def _agreed(short: str, profiles: list[Profile]) -> list[str]:
    usual = max(profiles, key=lambda profile: (profile.aliases[short], profile.key))
    same = [profile for profile in profiles if mean_the_same(profile, usual)]
    ours, everyone = (sum(profile.aliases[short] for profile in each) for each in (same, profiles))
    return [profile.key for profile in same] if ours >= AGREED * everyone else []
