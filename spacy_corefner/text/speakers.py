"""Who speaks: the turns of a transcript, whose lines start with their speakers, and quotations."""

import re
from bisect import bisect, bisect_left

from .lexicon import KIND_OF
from .reading import Bounds, Reading
from .wordlists import words
from .words import PARAGRAPH, Word

_TIME = r"(?:[\[(]?\d{1,2}(?::\d\d){1,2}(?:[ ]?[APap][Mm])?[\])]?)"
_LABEL = re.compile(
    rf"""
    ^[ \t>*-]{{0,8}} (?:{_TIME}[ -]{{1,3}})?
    (?P<name>[^\W\d_][\w.'’-]{{0,30}}(?:[ ][\w.'’-]{{1,30}}){{0,3}}?)
    (?:[ ]{_TIME}|[ ]\([^()\n]{{1,40}}\))? \*{{0,2}}:\*{{0,2}}\s
    """,
    re.VERBOSE | re.MULTILINE,
)
_SPEECH = re.compile(r"\b(?:I|[Mm]y|me|[Yy]our?)\b")
_HEADERS = words("from to cc bcc subject date sent re note ps")


class Speakers:
    """There are none unless two of them say "I" or "you", since forms have such labels too."""

    def __init__(self, reading: Reading) -> None:
        self._labels: list[Bounds] = []  # in words
        self._words, self._in_labels = reading.words, set[int]()
        self._meant: dict[Bounds, str] = {}
        # Each "I" with its turn's label, and each label with the last one like it.
        self.links: dict[Bounds, Bounds] = {}
        if turns := _find_turns(reading.text):
            self._read(reading, turns)

    def meant_by(self, span: Bounds) -> str | None:
        """The speaker that a label or "I" stands for, or "you" where only two speak."""
        return self._meant.get(span)

    def may_link(self, span: Bounds, antecedent: Bounds) -> bool:
        """A label goes only with a name that has one of its words."""
        if span[0] not in self._in_labels:
            return True
        own, other = (
            {w.text.lower() for w in self._words[a : b + 1]} for a, b in (span, antecedent)
        )
        return not own.isdisjoint(other)

    def label_at(self, word: int) -> Bounds | None:
        place = bisect(self._labels, (word,))
        return self._labels[place - 1] if place else None

    def _read(self, reading: Reading, turns: list[re.Match[str]]) -> None:
        offsets = [word.offset for word in reading.words]
        names = {turn["name"].lower() for turn in turns}
        quoted = in_quotation(reading.words)
        latest: dict[str, Bounds] = {}
        ends = [bisect_left(offsets, turn.start()) for turn in turns[1:]] + [len(offsets)]
        for turn, end in zip(turns, ends, strict=True):
            first, past = (bisect_left(offsets, edge) for edge in turn.span("name"))
            if first == past:  # a section's label, which is not read
                continue
            name, label = turn["name"].lower(), (first, past - 1)
            if name in latest:
                self.links[label] = latest[name]
            latest[name], self._meant[label] = label, name
            self._labels.append(label)
            self._in_labels.update(range(first, past))
            for i in range(past, end):
                kind = KIND_OF.get(reading.words[i].text.lower())
                if quoted[i] or not reading.tags[i].startswith("PRP"):
                    continue
                if kind == "I":
                    self.links[i, i], self._meant[i, i] = label, name
                elif kind == "you" and len(names) == 2:
                    (self._meant[i, i],) = names - {name}


def in_quotation(found: list[Word]) -> list[bool]:
    """For each word. A quotation that is not closed ends with its paragraph."""
    inside, quoted = False, []
    for word in found:
        inside = (inside and word.gap != PARAGRAPH) != (word.text == '"')
        quoted.append(inside)
    return quoted


def _find_turns(text: str) -> list[re.Match[str]]:
    labels = _LABEL.finditer(text) if "\n" in text and ":" in text else ()
    turns = [label for label in labels if _is_name(label["name"])]
    ends = [turn.start() for turn in turns[1:]] + [len(text)]
    talkers = {
        turn["name"].lower()
        for turn, end in zip(turns, ends, strict=False)
        if _SPEECH.search(text, turn.end(), end)
    }
    return turns if len(talkers) > 1 else []


def _is_name(label: str) -> bool:
    """Not "He said", which ends in a colon too."""
    first, *rest = label.split()
    return not (first.islower() or rest[-1].islower()) if rest else first.lower() not in _HEADERS
