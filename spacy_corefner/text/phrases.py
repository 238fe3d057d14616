"""The shape of a mention: its core, its head, and the entity that it names."""

from typing import NamedTuple

from .heads import find_head
from .lexicon import DETERMINERS, FUNCTION_WORDS, PRONOUNS
from .reading import Reading
from .tags import ADVERBS, NOUNS, RELATIVE, VERBS
from .wordlists import words

AND = words("and or nor & plus")
_EDGE_MARKS = words(". , ; : ! ? … ... - -- – —")
_ASIDES = words("( [ : ; -- — – . ! ?")
_NOMINAL = NOUNS | {"CD", "DT", "SYM", "-RRB-", "''"}


class Piece(NamedTuple):
    i: int  # its first token
    end: int
    text: str
    tag: str
    height: int


def pieces(reading: Reading, start: int, end: int) -> list[Piece]:
    """The words of these tokens, less marks at the edges and brackets within the name."""
    found: list[Piece] = []
    opened = None
    for first, last in reading.to_words([(start, end)]):
        for place in range(first, last + 1):
            word, tag = reading.words[place], reading.tags[place]
            text = word.text
            if opened is not None and found[-1].text in (")", "]"):
                if text not in _EDGE_MARKS and text not in FUNCTION_WORDS and tag not in VERBS:
                    del found[opened:]  # carbon nanotube (CNT) films
                opened = None
            if text in ("(", "[") and found:
                opened = len(found)
            if found or text not in _EDGE_MARKS:
                bounds = max(word.start, start), min(word.end, end)
                found.append(Piece(*bounds, text, tag, reading.heights[place]))
    while found and found[-1].text in _EDGE_MARKS:
        found.pop()
    return found


def head_place(found: list[Piece]) -> int:
    return find_head([piece.height for piece in found], range(len(found)))


def core_length(found: list[Piece]) -> int:
    """How many words come before any apposition, relative clause or participial clause."""
    head, quoted = head_place(found) if found else 0, False
    for i, piece in enumerate(found):
        quoted ^= i > 0 and piece.text == '"'
        if i > head and not quoted and _opens_clause(found, i):
            while i > head + 1 and (found[i - 1].tag == "IN" or found[i - 1].text in _EDGE_MARKS):
                i -= 1  # the way in which
            return i
    return len(found)


def _opens_clause(found: list[Piece], i: int) -> bool:
    text = [piece.text for piece in found]
    before, word = found[i - 1], found[i]
    after = found[i + 1] if i + 1 < len(found) else Piece(0, 0, "", "", 0)
    if word.text in _ASIDES:
        inner = after.text[:1].isalnum() and after.text not in FUNCTION_WORDS  # 1990–1995
        return not (word.text in "–:." and inner)
    if word.text == "-":
        dash = "-" not in text[max(i - 2, 0) : i] + text[i + 2 : i + 3]
        return dash and after.text in DETERMINERS
    if "-" in (before.text, after.text):
        return False
    if word.text == ",":
        return not ((before.text.isdigit() and after.text.isdigit()) or _is_list(found, i))
    if word.tag in RELATIVE or (word.text == "that" and before.tag != "IN"):
        return True
    if word.tag == "PRP":  # the book she wrote
        return before.tag in _NOMINAL and after.tag in VERBS | ADVERBS
    verb = after if word.tag in ADVERBS else word  # a method widely used in optics
    return before.tag in _NOMINAL - {"DT"} and verb.tag in VERBS and after.tag not in NOUNS


def _is_list(found: list[Piece], comma: int) -> bool:
    """Whether the comma is that of "Mira, Tom and Lena" and not of "Mira, a chemist and poet"."""
    rest = found[comma + 1 : comma + 16]
    last = next((i for i, piece in enumerate(rest) if piece.text in AND), None)
    if last is None or any(piece.tag in RELATIVE | {"IN"} for piece in rest[:last]):
        return False
    if last == 0:
        return True
    if rest[0].text in DETERMINERS:
        determined = any(piece.text in DETERMINERS for piece in rest[last:])
        return determined and found[0].text.lower() in DETERMINERS
    return not (found[comma - 1].text.istitle() and rest[0].text.islower())


class Phrase:
    """A mention or an entity, by its tokens. `head` is the index of its head token."""

    def __init__(self, reading: Reading, start: int, end: int) -> None:
        self.start, self.end = start, end
        self.pieces = pieces(reading, start, end) or [Piece(start, start + 1, "", "", 0)]
        self.words = [piece.text for piece in self.pieces]
        self.head = self.pieces[head_place(self.pieces)].i

    def is_pronoun(self) -> bool:
        return len(self.words) == 1 and self.words[0].lower() in PRONOUNS

    def names(self, entity: "Phrase") -> bool:
        """Whether this mention speaks of that entity itself, not of a part or a group."""
        if not entity.start <= self.head < entity.end:
            return False
        covers = self.start <= entity.pieces[0].i and entity.pieces[-1].i < self.end
        if not covers and self.head != entity.head:
            return False
        return not self._coordinates(entity) and not entity._coordinates(self)

    def introduces(self, entity: "Phrase") -> bool:
        """Whether this is a description and then that name, as "the writer Edda Marsh" is."""
        before = [piece for piece in self.pieces if piece.i < entity.start and piece.text != ","]
        follows = bool(before) and before[-1].i == self.head and before[-1].tag in ("NN", "NNP")
        place = sum(piece.i < entity.end for piece in self.pieces)
        ends = place == len(self.pieces) or self.words[place] in (",", "(", "who", "which")
        named = entity.pieces[-1].tag in ("NNP", "NNPS") and entity.pieces[-1].i < self.end
        return follows and ends and named and not self._coordinates(entity)

    def _coordinates(self, part: "Phrase") -> bool:
        """Whether this is "A and B", and the part only one of them."""
        before = [text for i, _, text, _, _ in self.pieces if i < part.start]
        place = sum(piece.i < part.end for piece in self.pieces)
        after = self.words[place : place + 1]
        if after and (after[0] in AND or (after[0] == "," and _is_list(self.pieces, place))):
            return True
        if AND.isdisjoint(before):
            return False
        # "a fast and exact method" is one thing, and "a film and a wire" two.
        one = before[0].lower() in ("a", "an", "this") and DETERMINERS.isdisjoint(before[1:])
        return not one or before[-1] in AND and part.words[0].istitle()

    def distance(self, other: "Phrase") -> int:
        """How far the bounds of the two are apart, in tokens."""
        return abs(self.start - other.start) + abs(self.end - other.end)
