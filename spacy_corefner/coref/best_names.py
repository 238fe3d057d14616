"""The best name of each cluster, and the text that stands for each of its pronouns."""

from dataclasses import dataclass

from spacy.tokens import Token

from ..concepts.keys import is_generic, without_stop
from ..records.clusters import Bounds
from ..text.capitals import Capitals
from ..text.heads import is_content
from ..text.lexicon import (
    ARTICLES,
    AUXILIARIES,
    DEMONSTRATIVES,
    DETERMINERS,
    KIND_OF,
    PREPOSITIONS,
    PRONOUNS,
)
from ..text.phrases import AND, Piece, core_length, head_place, pieces
from ..text.plurals import is_plural
from ..text.reading import Reading
from ..text.tags import ADJECTIVES, NOUNS, VERBS
from ..text.wordlists import INDEFINITE_PRONOUNS, NUMBERS, QUANTIFIERS, words
from ..text.words import is_bare_formula
from .pronouns import Name, following, is_replaceable, substitute
from .titles import without_titles

_SHORT_NAME = 8  # words; a longer name loses its trailing phrases, and ranks lower
_LONGEST_NAME = 20  # anything longer is a clause
_DEEPEST = 4  # pronouns within names within names
# "Every student lost his pen" does not mean "every student's pen".
_BINDERS = words("any each either every neither no what whatever which whichever who whoever whose")
_NO_NAMES = INDEFINITE_PRONOUNS | NUMBERS | QUANTIFIERS | AUXILIARIES | words("here there now then")
_PLURALS = words("police cattle staff data personnel clergy folk sheep fish deer species youth")
_SEVERAL = (NUMBERS - {"one"}) | words("both few many several these those various")
_QUOTES = words("\" “ ” ' ‘ `` ''")


@dataclass
class Candidate:
    mention: Bounds
    core: list[Piece]
    rank: tuple[int, ...]  # first its tier, 2 for a proper name, and whether it says something
    words: tuple[str, ...]  # in lower case, without an article or the like

    @property
    def bounds(self) -> Bounds:
        return self.core[0].i, self.core[-1].end

    @property
    def is_proper(self) -> bool:
        return self.rank[0] == 2

    def says_more_than(self, other: "Candidate") -> bool:
        return self.rank[:2] > other.rank[:2]


class Naming:
    def __init__(self, reading: Reading, clusters: list[list[Bounds]]) -> None:
        self.reading, self.doc = reading, reading.doc
        self.clusters = clusters
        self.capitals = Capitals(reading)
        text = reading.text
        self.apostrophe = "’" if text.count("’") > text.count("'") else "'"
        # The first token of each mention that is more than one word.
        self.phrase_starts: set[int] = set()
        # Each pronoun to replace, by its token, and its cluster.
        self.pronouns: dict[int, int] = {}
        self._own: list[dict[int, Bounds]] = [{} for _ in clusters]
        self._kinds: list[set[str]] = [set() for _ in clusters]
        self._mentions: list[list[tuple[Bounds, list[Piece]]]] = [[] for _ in clusters]
        for number, cluster in enumerate(clusters):
            for start, end in cluster:
                self._read_mention(number, (start, end), pieces(reading, start, end))
        self._inside = {
            piece.i
            for number, mentions in enumerate(self._mentions)
            for _, found in mentions
            for piece in found
            if self.pronouns.get(piece.i) == number
        }
        self._candidates: dict[int, list[Candidate]] = {}
        self._all: dict[int, list[Candidate]] = {}
        self._titles: set[int] = set()  # the tokens that names go without
        self._names: dict[tuple[int, Bounds], Name | None] = {}

    def _read_mention(self, number: int, bounds: Bounds, found: list[Piece]) -> None:
        found = _without_stray_quotes(found)
        bare = [piece for piece in found if piece.text not in _QUOTES]
        if not bare:
            return
        word = bare[0].text.lower()
        contracted = all(piece.text.startswith("'") for piece in bare[1:])
        if word in PRONOUNS and contracted and is_replaceable(self.doc[bare[0].i], self.capitals):
            if bare[0].i not in self.pronouns:
                self.pronouns[bare[0].i] = number
                self._own[number][bare[0].i] = bounds
            self._kinds[number].add(KIND_OF[word])
            return
        self._mentions[number].append((bounds, found))
        if len(bare) > 1 and bare[1].text not in AND:
            self.phrase_starts.add(bare[0].i)

    def is_in_own_mention(self, pronoun: int) -> bool:
        """Whether it is the "her" of "the girl with her dog", where a name would only echo."""
        return pronoun in self._inside

    def pronouns_of(self, number: int) -> list[tuple[int, Bounds]]:
        """Each one's token, and its mention."""
        return list(self._own[number].items())

    def pronouns_within(self, name: Candidate) -> list[tuple[Bounds, int]]:
        """Each one's mention and cluster."""
        inner = ((p.i, self.pronouns[p.i]) for p in name.core if p.i in self.pronouns)
        return [(self._own[number][i], number) for i, number in inner]

    def describe(self, number: int) -> tuple[str, Bounds]:
        """A name for any cluster, even one of pronouns alone, and the mention behind it."""
        best = next(iter(self.candidates(number)), None)
        name = best and self.write(best, number)
        start, end = best.mention if best else self.clusters[number][0]
        return name.text if name else " ".join(self.doc[start:end].text.split()), (start, end)

    def candidates(self, number: int) -> list[Candidate]:
        """The best of the names with the same words, in order of merit."""
        if number not in self._candidates:
            best: dict[tuple[str, ...], Candidate] = {}
            for candidate in sorted(self.every_name(number), key=lambda c: c.rank, reverse=True):
                best.setdefault(candidate.words, candidate)
            self._candidates[number] = list(best.values())
        return self._candidates[number]

    def every_name(self, number: int) -> list[Candidate]:
        """In text order."""
        if number not in self._all:
            self._all[number] = [
                candidate
                for bounds, found in self._mentions[number]
                for core in self._cores(found, number)
                if (candidate := self._candidate(bounds, core, number))
            ]
        return self._all[number]

    def write(self, name: Candidate, number: int) -> Name | None:
        """None for names that rest on each other in a cycle."""
        if (number, name.bounds) not in self._names:
            self._names[number, name.bounds] = self._write(name, number, _DEEPEST)
        return self._names[number, name.bounds]

    def _write(self, best: Candidate, number: int, depth: int) -> Name | None:
        if not depth:
            return None
        start, stop = best.bounds
        kept = {i for piece in best.core for i in range(piece.i, piece.end)}
        parts, position = [], start
        while position < stop:
            token, inner = self.doc[position], self.pronouns.get(position)
            text, end = token.text, position + 1
            if inner is not None and (owners := self.candidates(inner)):
                name = self._write(owners[0], inner, depth - 1)
                if name is None:
                    return None
                text, end = self.substitute(token, name)
            elif position == start:
                text = self._first_word(best, number)
            if position in kept or position not in self._titles:
                parts.append(text + self.doc[end - 1].whitespace_)
            position = end
        written = without_stop(" ".join("".join(parts).split()))
        return Name(written, _is_plural_phrase(best.core))

    def substitute(self, pronoun: Token, name: Name) -> tuple[str, int]:
        opens_phrase = pronoun.i in self.phrase_starts
        return substitute(self.reading, pronoun, name, opens_phrase, self.apostrophe)

    def _first_word(self, best: Candidate, number: int) -> str:
        token = self.doc[best.core[0].i]
        rest = [piece.text for piece in best.core[1:]]
        opens = self.capitals.opens_sentence(token)
        if token.text in ("A", "An") and rest and opens and _is_article(rest):
            return token.lower_
        titled = token.lower_ not in DETERMINERS | QUANTIFIERS and rest and rest[0].istitle()
        return token.lower_ if not titled and self._is_common(token, rest, number) else token.text

    def _is_common(self, token: Token, rest: list[str], number: int) -> bool:
        """The cluster's pronouns are evidence too: "she" has a name, and "they" often not."""
        kinds = self._kinds[number]
        if not rest and kinds & {"he", "she"}:
            return False
        if self.capitals.is_common(token):
            return True
        plural = token.text.istitle() and is_plural(token.text) and kinds == {"they"}
        if not plural or token.lower_.endswith("ans") or (rest and rest[0] in AND):  # Italians
            return False
        return self.capitals.opens_sentence(token) and not self.capitals.is_name(token)

    def _cores(self, found: list[Piece], number: int) -> list[list[Piece]]:
        """The mention without its clauses, then the name in "the chemist, Lena Berg", if any."""
        length = core_length(found)
        cores = [found[:length]]
        rest = found[length + 1 :]
        if rest and found[length].text == "," and found[length - 1].text.islower():
            rest = rest[: core_length(rest)]
            if all(p.text[0].isupper() or p.text in ("the", "of", "-") for p in rest):
                cores.append(rest)
        return [self._untitled(self._shortened(core, number), number) for core in cores]

    def _untitled(self, core: list[Piece], number: int) -> list[Piece]:
        short = without_titles(self.doc, core, bool(self._kinds[number] & {"he", "she"}))
        self._titles.update(
            i for piece in set(core) - set(short) for i in range(piece.i, piece.end)
        )
        return short

    def _shortened(self, core: list[Piece], number: int) -> list[Piece]:
        """Less a possessive ending, and any phrase that is too long or has its own pronoun."""
        text = [piece.text for piece in core]
        links = [
            i
            for i, word in enumerate(text[:-1])
            if i > 1 - is_content(text[0]) and word in PREPOSITIONS and text[i + 1] != "-"
        ]
        own = next((i for i, p in enumerate(core) if self.pronouns.get(p.i) == number), None)
        if own is not None:
            core = core[: max((i for i in links if i < own), default=0)]
        if len(core) > _SHORT_NAME:
            core = core[: next((i for i in links if text[i] != "of"), len(core))]
        core = _without_stray_quotes(core)
        if len(core) > 1 and core[-1].text.lower() in ("'s", "'") and core[0].text not in _QUOTES:
            return core if self._owns_ending(self.doc[core[-1].i], number) else core[:-1]
        return core[:-1] if len(core) > 1 and core[-1].text.endswith(("self", "selves")) else core

    def _owns_ending(self, ending: Token, number: int) -> bool:
        """Whether the 's is that of "McDonald's opened a shop" and not of "Mira's bike"."""
        named = self.doc[ending.i - 1].text[0].isupper()
        if len(ending) == 1 or not named or self._kinds[number] & {"he", "she"}:
            return False
        # A possessive has a noun group after it.
        first, second, *_ = following(self.reading, ending.i)
        verb = first.tag in VERBS or second.text in (DETERMINERS | PRONOUNS) - {"that"}
        owned = first.tag in NOUNS | ADJECTIVES | {"CD"} or first.text in _QUOTES
        return second.tag not in NOUNS if first.tag == "VBN" else verb or not owned

    def _candidate(self, bounds: Bounds, core: list[Piece], number: int) -> Candidate | None:
        text = [piece.text for piece in core]
        if not 0 < len(text) <= _LONGEST_NAME or text[0].lower() in _BINDERS:
            return None
        place = head_place(core)
        head = self.doc[core[place].i]
        symbol = len(text) == 1 and head.is_title and len(head) == 2
        if not (any(map(_can_name, text)) or (symbol and not self.capitals.opens_sentence(head))):
            return None
        # OntoNotes joins "it" to the verb of the event that it stands for, which is no name.
        if len(text) == 1 and core[0].tag in VERBS - {"VBG"} and text[0].islower():
            return None
        if place and text[place][:1].isdigit():  # Inconel 718
            place, head = place - 1, self.doc[core[place - 1].i]
        capital = text[place] != text[place].lower()
        proper = capital and (place > 0 or not self._is_common(head, text[1:], number))
        tier = 0 if is_bare_formula(self.doc[core[0].i : core[-1].end].text) else 1 + proper
        # Of proper names the fullest is best; of descriptions, the first that says something.
        pointing = text[0].lower() in DEMONSTRATIVES
        fullness = min(sum(word.istitle() and is_content(word) for word in text), 2) * proper
        specific = proper or not is_generic(" ".join(text))
        pure = proper and not any(w == "'s" or (w.islower() and len(w) > 3) for w in text)
        rank = (tier, specific, len(text) <= _SHORT_NAME, not pointing, pure, fullness)
        bare = text[text[0].lower() in ARTICLES | DEMONSTRATIVES :]
        return Candidate(bounds, core, rank, tuple(map(str.lower, bare)))


def _can_name(word: str) -> bool:
    return is_content(word) and (word.lower() not in _NO_NAMES or word in ("Will", "May"))


def _is_plural_phrase(core: list[Piece]) -> bool:
    text = [piece.text for piece in core]
    head = text[head_place(core)]
    if not AND.isdisjoint(text) or text[0].lower() in _SEVERAL:
        return True
    return is_plural(head) or head.lower() in _PLURALS or (head[-1] == "s" and head[-2:] != "ss")


def _is_article(rest: list[str]) -> bool:
    """Whether "A" before these words is an article: not in "A and B" or "A-type stars"."""
    return rest[0] not in AND and rest[0] != "-"


def _without_stray_quotes(found: list[Piece]) -> list[Piece]:
    quotes = [piece for piece in found if piece.text in _QUOTES - {"'"}]
    if len(quotes) % 2 and quotes[0] == found[0]:
        return found[1:]
    if len(quotes) % 2 and quotes[-1] == found[-1]:
        found = found[:-1]
        return found[:-1] if found and found[-1].text in (".", ",", "!", "?") else found
    return found
