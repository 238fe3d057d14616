"""The shape of a mention without a parser: its core, its head, and the entity that it names."""

from typing import NamedTuple

from spacy.tokens import Span

from .heads import ends_noun_group, head_index, is_content, is_participle
from .latex import find_formulas
from .lexicon import DETERMINERS, FUNCTION_WORDS, PREPOSITIONS, PRONOUNS, RELATIVES
from .plurals import is_plural
from .wordlists import ADVERBS, AUXILIARIES, words

AND = words("and or nor & plus")
FORMULA = "formula"  # what each token of a formula reads as
_EDGE_MARKS = words(". , ; : ! ? … ... - -- – —")
_ASIDES = words("( [ : ; -- — – . ! ?")
_SUBJECTS = words("I we you he she they")
_SUFFIXES = words("inc inc. ltd ltd. corp corp. co. plc llc jr jr. sr.")


class Piece(NamedTuple):
    i: int  # its token
    text: str


def pieces(span: Span) -> list[Piece]:
    """The words, less whitespace, marks at the edges, and brackets within the name."""
    text = span.text
    formulas = find_formulas(text)
    found: list[Piece] = []
    opened = None
    for token in span:
        if token.is_space:
            continue
        word = token.text.replace("’", "'")
        at = token.idx - span.start_char
        if formulas and any(start <= at < end for start, end in formulas):
            word = FORMULA
        if opened is not None and found[-1].text in (")", "]"):
            if word not in _EDGE_MARKS and word not in FUNCTION_WORDS and not is_participle(word):
                del found[opened:]  # carbon nanotube (CNT) films
            opened = None
        if word in ("(", "[") and found:
            opened = len(found)
        if found or word not in _EDGE_MARKS:
            found.append(Piece(token.i, word))
    while found and found[-1].text in _EDGE_MARKS:
        found.pop()
    return found


def is_adverb(word: str) -> bool:
    nouns = (
        "family",
        "assembly",
        "supply",
        "anomaly",
        "monopoly",
        "reply",
        "rally",
        "belly",
        "fly",
    )
    regular = len(word) > 4 and word.endswith("ly") and word.islower() and not word.endswith(nouns)
    return regular or word in ADVERBS


def core_length(text: list[str]) -> int:
    """How many words come before any apposition, relative clause or participial clause."""
    named = quoted = False
    for i, word in enumerate(text):
        quoted ^= i > 0 and word in ('"', "“", "”")
        if named and not quoted and _opens_clause(text, i):
            while i > 1 and (text[i - 1] in PREPOSITIONS or text[i - 1] in _EDGE_MARKS):
                i -= 1  # the way in which
            return i
        named = named or is_content(word) or word.lower() == "those"
    return len(text)


def _opens_clause(text: list[str], i: int) -> bool:
    before, word, after = text[i - 1], text[i], text[i + 1] if i + 1 < len(text) else ""
    if word in _ASIDES:
        return not (word in "–:." and after[:1].isalnum() and after not in FUNCTION_WORDS)
    if word == "-":
        return after in DETERMINERS and "-" not in text[max(i - 2, 0) : i] + text[i + 2 : i + 3]
    if "-" in (before, after):
        return False
    if word == ",":
        if (before.isdigit() and after.isdigit()) or _is_list(text, i):
            return False
        clause = is_participle(after) or is_adverb(after) or after.endswith("ing")
        return clause or after in ("such", "one") or is_plural(before) or ends_noun_group(text, i)
    if word in RELATIVES:
        return before not in PREPOSITIONS or word != "that"
    if word in _SUBJECTS:  # the book she wrote, but not "type I collagen" or "Tom and I"
        verb = after in AUXILIARIES or is_participle(after) or is_adverb(after)
        numeral = word == "I" and (
            before.istitle() or before in ("type", "phase", "class", "stage")
        )
        return bool(after) and is_content(before) and (verb or not numeral)
    if not is_content(before) or is_adverb(before):
        return False
    if is_adverb(word) and is_participle(after):  # a method widely used in optics
        word, after = after, text[i + 2] if i + 2 < len(text) else ""
    if is_participle(word):
        return after in PREPOSITIONS or after in DETERMINERS or is_adverb(after) or not after
    if word.endswith("ing") and word.islower() and len(word) > 4:
        follows = after in PREPOSITIONS and after != "of" and is_plural(before)
        return follows or after in DETERMINERS - RELATIVES or word in ("including", "containing")
    return False


def _is_list(text: list[str], comma: int) -> bool:
    """Whether the comma is that of "Mira, Tom and Lena" and not of "Mira, a chemist and poet"."""
    rest = text[comma + 1 : comma + 16]
    last = next((i for i, word in enumerate(rest) if word in AND), None)
    if last is None or any(w in RELATIVES or w in PREPOSITIONS for w in rest[:last]):
        return False
    if last == 0:
        return True
    if rest[0] in DETERMINERS:
        return text[0].lower() in DETERMINERS and not DETERMINERS.isdisjoint(rest[last:])
    return not (text[comma - 1].istitle() and rest[0].islower())


def head_place(text: list[str]) -> int:
    """The place of the head among a mention's words."""
    core = text[: core_length(text)]
    while len(core) > 1 and (core[-1] in ADVERBS or core[-1].lower() in _SUFFIXES):
        core.pop()
    return head_index(core)


class Phrase:
    """A mention or an entity. `head` is the index of its head token."""

    def __init__(self, span: Span) -> None:
        self.start, self.end = span.start, span.end
        self.pieces = pieces(span) or [Piece(span.start, span[0].text)]
        self.words = [piece.text for piece in self.pieces]
        self.head = self.pieces[head_place(self.words) if len(self.words) > 1 else 0].i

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

    def _coordinates(self, part: "Phrase") -> bool:
        """Whether this is "A and B", and the part only one of them."""
        before = [text for i, text in self.pieces if i < part.start]
        place = sum(i < part.end for i, _ in self.pieces)
        after = self.words[place : place + 1]
        if after and (after[0] in AND or (after[0] == "," and _is_list(self.words, place))):
            return True
        if AND.isdisjoint(before):
            return False
        # "a fast and exact method" is one thing, and "a film and a wire" two.
        one = before[0].lower() in ("a", "an", "this") and DETERMINERS.isdisjoint(before[1:])
        return not one or before[-1] in AND and part.words[0].istitle()

    def distance(self, other: "Phrase") -> int:
        """How far the bounds of the two are apart, in tokens."""
        return abs(self.start - other.start) + abs(self.end - other.end)
