"""What the short forms of one Doc stand for."""

import re
from bisect import bisect

from spacy.tokens import Doc

from ..text.capitals import Capitals
from ..text.lexicon import FUNCTION_WORDS
from ..text.plurals import is_plural, singular, singular_short_form
from ..text.spans import covering
from ..text.wordlists import NUMBERS, QUANTIFIERS
from .abbreviations import find_definitions
from .keys import display_name, name_key

_WITH_BRACKETS = re.compile(r" ?[(\[]([^()\[\]]+)(?:[)\]]|$)")
_COMPOUND = re.compile(r"[\w+&]+(?:[-–/][\w+&]+)*")
_ACRONYM = re.compile(r"\b([A-Z]{3,})s?\b")
_NOT_FIRST = FUNCTION_WORDS | QUANTIFIERS
_PART = re.compile(r"[\w+&]+")


class Glossary:
    def __init__(self, doc: Doc, capitals: Capitals) -> None:
        # A short form in the singular, to each definition: its place, the short form, the long one.
        self._meanings: dict[str, list[tuple[int, str, str]]] = {}
        self._short_forms: dict[str, str] = {}  # by the key of the long form
        text = capitals.reading.text
        for (start, end), (first, last) in find_definitions(text):
            short = display_name(text[start:end])
            span = covering(doc, (first, last))
            long = capitals.name(span, display_name(text[first:last]))
            meanings = self._meanings.setdefault(singular_short_form(short), [])
            meanings.append((min(start, first), short, long))
            self._short_forms.setdefault(name_key(long), short)

    def infer(self, names: list[str]) -> None:
        """Define each acronym among the names that is the initials of just one of them."""
        acronyms = {found for name in names for found in _ACRONYM.findall(name)}
        if not (acronyms := acronyms - self._meanings.keys()):
            return
        spelt: dict[str, dict[str, str]] = {}
        for name in names:
            parts = re.split(r"[ –-]", name)
            if all(part[1:].islower() for part in parts) and parts[0].lower() not in _NOT_FIRST:
                initials = "".join(part[0] for part in parts if part not in FUNCTION_WORDS)
                spelt.setdefault(initials.upper(), {}).setdefault(name_key(name), name)
        for short in sorted(acronyms):
            if len(spelt.get(short, ())) == 1:
                ((key, long),) = spelt[short].items()
                self._meanings[short] = [(0, short + "s" * is_plural(long.split()[-1]), long)]
                self._short_forms.setdefault(key, short)

    def spell_out(self, name: str, position: int) -> tuple[str, list[str]]:
        """The name with long forms for short ones, and its short forms if it is a defined term."""
        if not self._meanings:
            return name, []
        name = _WITH_BRACKETS.sub(self._without_definition, name).strip() or name
        first, _, rest = name.partition(" ")
        if first.lower() in NUMBERS | QUANTIFIERS and self._long_form(rest, position):
            name = rest  # one CNT
        if long := self._long_form(name, position):
            return long, [name]
        name = _COMPOUND.sub(lambda found: self._spell_compound(found[0], position), name)
        short = self._short_forms.get(name_key(name))
        return name, [short] if short else []

    def _without_definition(self, brackets: re.Match[str]) -> str:
        inside = re.split(r"[;,] ", brackets[1])[0]
        before = brackets.string[: brackets.start()]
        short = singular_short_form(inside) in self._meanings and name_key(before)
        long = self._short_forms.get(name_key(inside))
        return "" if short or (long and before.endswith(long)) else brackets[0]

    def _spell_compound(self, compound: str, position: int) -> str:
        def spelt(short: str) -> str | None:
            """A letter in a longer name is seldom the one defined: vitamin E, T cell."""
            return self._long_form(short, position) if len(short) > 1 else None

        return spelt(compound) or _PART.sub(lambda part: spelt(part[0]) or part[0], compound)

    def _long_form(self, short: str, position: int) -> str | None:
        """By the last definition before this place, or else the first."""
        meanings = self._meanings.get(singular_short_form(short))
        if not meanings:
            return None
        place = bisect(meanings, position, key=lambda meaning: meaning[0])
        _, defined, long = meanings[max(place - 1, 0)]
        if defined == f"{short}s":  # CNT, where the text defined CNTs
            *rest, last = long.split(" ")
            one = singular(last.lower())
            return " ".join([*rest, last[0] + one[1:] if last[1:].islower() else last])
        return long
