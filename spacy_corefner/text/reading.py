"""One reading of a Doc, for every component: its words, sentences, tags and heads.

Each comes from the Doc's own annotation, else from its stored grammar, else from a small rule.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from .grammar import GRAMMAR_KEY, Parsed, belongs_to, decode, encode
from .heads import HIGHEST, find_head, guess_heights
from .tags import FROM_UNIVERSAL, TAGS, guess_tags
from .words import PARAGRAPH, Word, number_sentences, split_doc

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

Bounds = tuple[int, int]

_OWN = ("SENT_START", "TAG", "DEP")
_KNOWN_TAGS = frozenset(TAGS)
_last: list[Any] = []


class Reading:
    """Spans of words include their end, and spans of tokens do not."""

    def __init__(self, doc: "Doc") -> None:
        self.doc = doc
        self.text, self.plain_words = split_doc(doc)
        self.first_tokens = [word.start for word in self.plain_words]
        self.token_ends = [word.end for word in self.plain_words]

    @property
    def has_grammar(self) -> bool:
        """Whether a model has read the text: ours, or all of the Doc's own."""
        stored = belongs_to(self.doc.user_data.get(GRAMMAR_KEY), self.text)
        return stored or all(map(self.doc.has_annotation, _OWN))

    def set_grammar(self, parsed: list[Parsed]) -> None:
        """Before anything is asked of this reading."""
        starts = (word.offset for word in self.plain_words)
        self.doc.user_data[GRAMMAR_KEY] = encode(self.text, dict(zip(starts, parsed, strict=True)))

    @cached_property
    def _parsed(self) -> tuple[list[Parsed], list[Word]]:
        """The stored grammar of each word, and the words in its sentences. Components ask about
        the same Doc one after the other, so the last answer is kept."""
        grammar = self.doc.user_data.get(GRAMMAR_KEY)
        key, last = [grammar, self.text, self.plain_words], _last[:]
        if last[:3] != key:
            last = _last[:] = [*key, _align(decode(grammar, self.text), self.plain_words)]
        return last[3]

    @property
    def _stored(self) -> list[Parsed]:
        return self._parsed[0]

    @cached_property
    def words(self) -> list[Word]:
        return self.plain_words if self.doc.has_annotation("SENT_START") else self._parsed[1]

    @cached_property
    def opens(self) -> list[bool]:
        """Whether each word is the first of its sentence."""
        numbers = [-1, *(word.sentence for word in self.words)]
        return [before != own for before, own in zip(numbers, numbers[1:], strict=False)]

    @cached_property
    def tags(self) -> list[str]:
        if self._stored:
            tags = [parsed.tag for parsed in self._stored]
        else:
            tags = guess_tags([word.text for word in self.words], self.opens)
        if self.doc.has_annotation("TAG") or self.doc.has_annotation("POS"):
            tags = [_own_tag(self.doc[i], t) for i, t in zip(self.first_tokens, tags, strict=True)]
        return tags

    @cached_property
    def heights(self) -> list[int]:
        if self.doc.has_annotation("DEP"):
            depths = (sum(1 for _ in self.doc[i].ancestors) for i in self.first_tokens)
            return [max(HIGHEST - depth, 0) for depth in depths]
        if self._stored:
            return [parsed.height for parsed in self._stored]
        return guess_heights(self.tags, self.opens)

    def head(self, first: int, last: int) -> int:
        return find_head(self.heights, range(first, last + 1))

    def word_at(self, token: int) -> int | None:
        """The word that holds this token. Whitespace and noise are in none."""
        place = bisect_right(self.first_tokens, token) - 1
        return place if place >= 0 and token < self.token_ends[place] else None

    def tag_at(self, token: int) -> str:
        return "" if (place := self.word_at(token)) is None else self.tags[place]

    def to_words(self, spans: Iterable[Bounds]) -> list[Bounds]:
        """The words that each span of tokens touches, for those that touch any."""
        touched = (
            (bisect_right(self.token_ends, start), bisect_left(self.first_tokens, end) - 1)
            for start, end in spans
        )
        return [(first, last) for first, last in touched if first <= last]

    def to_tokens(self, first: int, last: int) -> Bounds:
        """Without the full stop of a letter that ends its sentence, as in "vitamin D."."""
        start, end = self.first_tokens[last], self.token_ends[last]
        closes = last + 1 == len(self.words) or self.opens[last + 1]
        stopped = closes and end - start == 2 and self.doc[end - 1].text == "."
        return self.first_tokens[first], end - stopped

    def passages(self, size: int) -> list[list[int]]:
        """The sentences' lengths, in groups of at most `size` words."""
        groups: list[list[int]] = []
        room = 0
        for length in Counter(word.sentence for word in self.words).values():
            if length > room:
                groups.append([])
                room = size
            groups[-1].append(length)
            room -= length
        return groups


def _align(parsed: dict[int, Parsed], words: list[Word]) -> tuple[list[Parsed], list[Word]]:
    """A token that was split since has the grammar of the word that it was part of."""
    if not parsed:
        return [], words
    starts = list(parsed)
    found = [
        parsed.get(word.offset)
        or parsed[starts[max(bisect_left(starts, word.offset) - 1, 0)]]._replace(opens=False)
        for word in words
    ]
    opens = (own.opens or word.gap == PARAGRAPH for own, word in zip(found, words, strict=True))
    return found, [
        word if word.sentence == sentence else word._replace(sentence=sentence)
        for word, sentence in zip(words, number_sentences(opens), strict=True)
    ]


def grammar_of(doc: "Doc") -> str | None:
    """What a bare Doc of this text needs to be read as this one is."""
    if len(doc) < 2 or not any(map(doc.has_annotation, (*_OWN, "POS"))):
        stored = doc.user_data.get(GRAMMAR_KEY)
        return stored if stored and Reading(doc).has_grammar else None
    reading = Reading(doc)
    parsed = map(Parsed, reading.opens, reading.tags, reading.heights)
    return encode(reading.text, dict(zip((w.offset for w in reading.words), parsed, strict=True)))


def _own_tag(token: "Token", ours: str) -> str:
    """A universal tag overrules ours only where they disagree, since ours says more."""
    if token.tag_ in _KNOWN_TAGS:
        return token.tag_
    coarse = FROM_UNIVERSAL.get(token.pos_, ours)
    return ours if ours.startswith(coarse) and ("NNP" in ours) == ("NNP" in coarse) else coarse
