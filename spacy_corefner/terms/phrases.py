"""Every run of words in a paper that may be a use of a term, with what speaks for it being one.

A paper is read alone. Which of its phrases are terms depends on the others, and is decided later.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ..concepts.abbreviations import find_definitions
from ..records.record import Entity, Record
from ..records.values import to_keywords
from ..text.grammar import belongs_to
from ..text.lexicon import ARTICLES, PREPOSITIONS
from ..text.tags import NOUNS
from .asides import find_notes
from .background import set_phrases
from .shapes import (
    LINK,
    MODIFIERS,
    NOUN,
    NUMBER,
    VERB,
    Shape,
    is_adjective,
    phrase_shape,
    word_roles,
)
from .words import CLOSED, Word, name_words, phrase_key, read_sentences, spell

LONGEST = 6  # words

_TIES = (" ", "-", "/")
# A noun before these is not yet whole: "the feasibility of".
_COMPLEMENTS = ("of", "between")
_BRACKETS = re.compile(r"\s+\([^()]*\)")


class Phrase(NamedTuple):
    field: str  # text, title or keywords
    sentence: int | None
    start: int | None
    end: int | None
    name: str
    key: str
    # Its key with the short forms spelt out, if it has any that its paper defines.
    meaning: str | None
    shape: int
    # Whether it is all of its noun phrase, and else the keys of it with the word before and after.
    whole: bool
    before: str | None = None
    after: str | None = None
    # That of the entity that it ends in, and whether it ends that entity.
    label: str | None = None
    is_head: bool = False
    # Its words' keys, if it is no plain run of words, and other texts must be searched for them.
    sought: str | None = None


class Paper:
    """Its sentences, each with its field and number, and their phrases."""

    def __init__(self, record: Record) -> None:
        self.record = record
        self._entities: list[Entity | None] = [None] * len(record.text)  # by character
        for ent in record.ents or []:
            self._entities[ent.start : ent.end] = [ent] * (ent.end - ent.start)
        self._is_tagged = belongs_to(record.grammar, record.text)
        self.notes = find_notes(record.text)
        # The title has the number 0.
        self.sentences = [("title", 0, each) for each in read_sentences(record.title or "")]
        for number, sentence in enumerate(read_sentences(record.text, record.grammar), 1):
            for start, end in self.notes:
                sentence = [word for word in sentence if not start <= word.start < end]
            if sentence:
                self.sentences.append(("text", number, sentence))
        self._meanings: dict[str, str] = {}
        self._defined: list[Phrase] = []
        for field, text in (("text", record.text), ("title", record.title or "")):
            self._define(field, text)

    def phrases(self) -> Iterator[Phrase]:
        yield from self._defined
        for field, number, sentence in self.sentences:
            asides = list(filter(self._is_aside, sentence)) if self._meanings else []
            read = _linked(self._read_past_short_forms(sentence) if asides else sentence)
            leaning = {a.start for a, b in pairwise(read) if b.key in _COMPLEMENTS}
            for run in runs(read) + [[word] for word in asides]:
                yield from self._within(run, field, number, run[-1].start in leaning)
            for phrase, is_sure in _coordinated(sentence):
                for each in self._within(phrase, field, number, only_first=True):
                    yield each if is_sure else each._replace(shape=min(each.shape, Shape.OTHER))
        for keyword in _keywords(self.record.extra.get("keywords")):
            if found_words := name_words(keyword):
                yield self._given(found_words, "keywords", None)._replace(name=keyword)

    def _define(self, field: str, text: str) -> None:
        for short, long in find_definitions(text) if "(" in text or "[" in text else ():
            for own, number, sentence in self.sentences:
                if own != field or not sentence[0].start <= short[0] < sentence[-1].end:
                    continue
                brief, full = ([w for w in sentence if a <= w.start < b] for a, b in (short, long))
                if brief and full and len(key := phrase_key(brief)) > 1:
                    self._defined.append(given := self._given(full, field, number))
                    self._meanings.setdefault(key, given.meaning or given.key)

    def _given(self, phrase: list[Word], field: str, sentence: int | None) -> Phrase:
        start, end = (phrase[0].start, phrase[-1].end) if sentence is not None else (None, None)
        entity = self._entity(phrase[-1]) if field == "text" else None
        is_odd = len(phrase) > LONGEST or any(w.key in CLOSED for w in phrase)
        is_odd |= any(word.joint not in _TIES for word in phrase[1:])
        is_open = is_adjective(phrase[-1]) or phrase[-1].key in PREPOSITIONS
        return Phrase(
            *(field, sentence, start, end, spell(phrase), phrase_key(phrase)),
            self._meaning(phrase, phrase_key(phrase)),
            Shape.OTHER if sentence is not None and is_open else Shape.GIVEN,
            True,
            label=entity.label if entity else None,
            is_head=True,
            sought=" ".join(word.key for word in phrase) if is_odd else None,
        )

    def _meaning(self, phrase: list[Word], key: str) -> str | None:
        known = self._meanings
        if key in known or not any(word.key in known for word in phrase):
            return known.get(key)
        return phrase_key([word._replace(key=known.get(word.key, word.key)) for word in phrase])

    def _is_aside(self, word: Word) -> bool:
        return word.key in self._meanings and word.joint.endswith("(")

    def _read_past_short_forms(self, sentence: list[Word]) -> list[Word]:
        """ "Parity check (PC) codes" are parity check codes."""
        found = []
        for before, word in zip([None, *sentence], sentence, strict=False):
            if before and self._is_aside(before):
                word = word._replace(joint=" " if word.joint.strip() in (")", ")-") else ",")
            if not self._is_aside(word):
                found.append(word)
        return found

    def _entity(self, word: Word) -> Entity | None:
        return self._entities[word.end - 1] or self._entities[word.start]

    def _within(
        self,
        run: list[Word],
        field: str,
        sentence: int,
        leans: bool = False,
        only_first: bool = False,
    ) -> Iterator[Phrase]:
        ents = [self._entity(word) if field == "text" else None for word in run]
        is_tagged = self._is_tagged and field == "text"
        roles = word_roles(run, ents, is_tagged)
        if roles == VERB:
            return
        is_defined = bool(self._meanings) and any(
            word.key in self._meanings or word.joint == "-" for word in run
        )
        # A term ends in a noun, or in what the tagger may have mistaken for something else.
        may_end = [
            role in (NOUN, NUMBER)
            or not is_tagged
            or word.tag == "VBG"
            or word is run[-1]
            or not word.text.islower()
            for role, word in zip(roles, run, strict=True)
        ]
        keys: dict[tuple[int, int], str] = {}
        names: list[str] = []
        for first in range(1 if only_first else len(run)):
            key = name = ""
            for last, word in enumerate(run[first : first + LONGEST], first):
                if roles[last] == VERB:
                    break
                key += f"/{word.key}" if key and word.joint == "/" else word.key
                name += word.joint + word.text if name else word.text
                keys[first, last] = key
                names.append(name)
        for ((first, last), key), name in zip(keys.items(), names, strict=True):
            word, entity = run[last], ents[last]
            if (only_first and not last) or not may_end[last] or len(key) < 2:
                continue
            if first == last and roles[last + 1 : last + 2] == NUMBER:
                continue  # "IL" is not used in "IL-2"
            shape, left, right, whole = phrase_shape(roles, first, last)
            if run[first].joint != " " and first:
                left, whole = True, False
                if last > first:  # "type stars" in "solar-type stars"
                    shape = min(shape, Shape.GRADED)
            if last + 1 < len(run) and run[last + 1].joint != " ":
                right, whole = True, False
            if leans and first == last:
                whole = False
            yield Phrase(
                field,
                sentence,
                run[first].start,
                word.end,
                name,
                key,
                self._meaning(run[first : last + 1], key) if is_defined else None,
                shape,
                whole,
                keys.get((first - 1, last)) if left else None,
                keys.get((first, last + 1)) if right else None,
                entity.label if entity else None,
                bool(entity and entity.end <= word.end + 1),
            )


def runs(sentence: list[Word]) -> list[list[Word]]:
    """Cut at punctuation and function words, but for those in a compound: "signal-to-noise"."""
    found: list[list[Word]] = [[]]
    for word, following in pairwise([*sentence, *sentence[-1:]]):
        is_cut = (word.key in CLOSED or word.text in CLOSED) and word.tag != LINK
        is_cut = is_cut and "-" not in (word.joint, following.joint)
        if found[-1] and (is_cut or word.joint not in _TIES):
            found.append([])
        if not is_cut:
            found[-1].append(word)
    return found if found[-1] else found[:-1]


def _linked(sentence: list[Word]) -> list[Word]:
    """With the function words of set phrases marked: "quality of life", "signal to noise"."""
    found, known = list(sentence), set_phrases()
    for place, word in enumerate(sentence[1:-1], 1):
        if word.key in PREPOSITIONS and word.joint == " ":
            last = place + 1 + (sentence[place + 1].key in ARTICLES)
            if "-".join([each.key for each in sentence[place - 1 : last + 1]]) in known:
                found[place:last] = [each._replace(tag=LINK) for each in sentence[place:last]]
    return found


def _coordinated(sentence: list[Word]) -> Iterator[tuple[list[Word], bool]]:
    """ "Magnetic properties" from "magnetic and optical properties", and whether that is sure.

    Two nouns may each stand alone, as in "iron and carbon steel".
    """
    for place, word in enumerate(sentence[1:-2], 1):
        if word.key not in ("and", "or") or sentence[place + 1].joint != " ":
            continue
        second = (runs(sentence[place + 1 : place + LONGEST + 2]) or [[]])[0]
        size = next((i for i, each in enumerate(second) if i and each.joint == " "), 0)
        if not size or second[0] is not sentence[place + 1]:
            continue
        kind, last = second[size - 1].tag, place - 1
        while last >= 0 and sentence[last].tag == kind and kind in MODIFIERS - {"NNS"}:
            first = last
            while first and sentence[first].joint == "-":
                first -= 1
            is_alone = not first or sentence[first].joint != " "
            if kind in NOUNS and not (is_alone or sentence[first - 1].tag not in MODIFIERS):
                break
            shared = second[size:]
            yield [_as_one(sentence[first : last + 1]), *shared], kind not in NOUNS
            last = first - 1 if sentence[first].joint.strip() == "," else -1


def _as_one(compound: list[Word]) -> Word:
    text, key = spell(compound), phrase_key(compound)
    return compound[-1]._replace(text=text, key=key, start=compound[0].start, joint=" ")


def _keywords(value: object) -> list[str]:
    """However the user's JSON has them. MEDLINE stars the main ones."""
    texts = [each for each in value if isinstance(each, str)] if isinstance(value, list) else value
    listed = to_keywords(texts) if isinstance(texts, str | list) else []
    return [_BRACKETS.sub("", keyword).lstrip("* ").rstrip(". ") for keyword in listed]
