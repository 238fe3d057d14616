"""Every replacement that a Doc's clusters allow, however doubtful."""

from bisect import bisect
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from spacy.tokens import Doc, Token

from ..records.clusters import Bounds, scored_clusters
from ..text.code import Code
from ..text.lexicon import KIND_OF
from ..text.speakers import Speakers, in_quotation
from .bare import read_for_names
from .best_names import Candidate, Naming
from .descriptions import find_descriptions
from .doubt import Paths, calibration

# A lesser name is written where the best one is under this share as surely the mention's.
_NEARLY_AS_SURE = 0.9
_NAMES_TRIED = 8

Ties = dict[Bounds, float]


class Replacement(NamedTuple):
    place: Bounds  # with any contracted verb
    antecedent: Bounds
    text: str
    gloss: str  # the name without a verb, for brackets
    is_pronoun: bool
    score: float
    tie: float | None  # None where the link is another resolver's


def find_replacements(doc: Doc) -> list[Replacement]:
    """In text order."""
    scored = scored_clusters(doc)
    if not scored:
        return []
    clusters = [cluster for cluster, _ in scored]
    finder = _Finder(Naming(read_for_names(doc, clusters), clusters), [s for _, s in scored])
    found = [each for number in range(len(clusters)) for each in finder.replacements(number)]
    return sorted(found, key=lambda each: each.place)


class _Finder:
    def __init__(self, naming: Naming, scores: list[float | None]) -> None:
        self.naming, self.doc, self.scores = naming, naming.doc, scores
        self.paths, self.code = Paths(self.doc), Code(naming.reading.text)
        self._known: dict[tuple[int, Bounds], tuple[list[Candidate], Ties]] = {}

    def replacements(self, number: int) -> Iterator[Replacement]:
        naming, names = self.naming, self.naming.candidates(number)[:_NAMES_TRIED]
        wanted = [(mention, (i, i + 1), names) for i, mention in naming.pronouns_of(number)]
        for described in find_descriptions(naming, number):
            better = [name for name in names if name.says_more_than(described)]
            wanted.append((described.mention, described.bounds, better))
        for mention, (start, end), options in wanted:
            token, is_pronoun = self.doc[start], end - start == 1
            options = [name for name in options if self._same_voice(name, start)]
            if not options or naming.is_in_own_mention(start) or self.code.holds(token.idx):
                continue
            best, tie = self._surest(number, mention, options)
            if (name := naming.write(best, number)) is None:
                continue
            text, past = naming.substitute(token, name) if is_pronoun else (name.text, end)
            gloss = text if past == end else name.text
            text = _cased(self._before_stop(text, past), token)
            score = self._score(number, tie)
            yield Replacement((start, past), best.bounds, text, gloss, is_pronoun, score, tie)

    def _same_voice(self, name: Candidate, place: int) -> bool:
        """ "My order" is another's order in the next speaker's turn, or outside its quotation."""
        if all(KIND_OF.get(piece.text.lower()) not in ("I", "we", "you") for piece in name.core):
            return True
        return self._voice(name.bounds[0]) == self._voice(place)

    def _voice(self, token: int) -> tuple[str | None, bool]:
        word = self.naming.reading.word_at(token) or 0
        label = self._speakers.label_at(word)
        return label and self._speakers.meant_by(label), self._quoted[word]

    @cached_property
    def _speakers(self) -> Speakers:
        return Speakers(self.naming.reading)

    @cached_property
    def _quoted(self) -> list[bool]:
        return in_quotation(self.naming.reading.words)

    def _surest(
        self, number: int, mention: Bounds, options: list[Candidate]
    ) -> tuple[Candidate, float | None]:
        """The best name that is nearly as surely this mention's as any, and its tie."""
        if mention not in self.paths.linked:
            return options[0], None
        ties = [self._tie(number, mention, option) for option in options]
        least = _NEARLY_AS_SURE * max(ties)
        name, tie = next(pair for pair in zip(options, ties, strict=True) if pair[1] >= least)
        return self._nearest(number, mention, name), tie

    def _nearest(self, number: int, mention: Bounds, name: Candidate) -> Candidate:
        """The name's last use before the mention: "the dog" and no longer "a dog"."""
        uses = self._uses(name, number)[0]
        place = bisect(uses, mention, key=lambda use: use.mention)
        as_good = (
            use for use in reversed(uses[max(place - 3, 0) : place]) if use.rank >= name.rank
        )
        return next((use for use in as_good if self._same_voice(use, mention[0])), name)

    def _tie(self, number: int, mention: Bounds, name: Candidate) -> float:
        tie = self._uses(name, number)[1][mention]
        # "Omar's lawyer" is right only if the "his" of "his lawyer" is Omar too.
        for inner, other in self.naming.pronouns_within(name):
            if inner in self.paths.linked and (owners := self.naming.candidates(other)):
                tie *= self._uses(owners[0], other)[1][inner]
        return tie

    def _uses(self, name: Candidate, number: int) -> tuple[list[Candidate], Ties]:
        """The name's uses, and each mention's tie to them."""
        if (number, name.bounds) not in self._known:
            uses = [use for use in self.naming.every_name(number) if use.words == name.words]
            ties = self.paths.ties(self.naming.clusters[number], {use.mention for use in uses})
            self._known[number, name.bounds] = uses, ties
        return self._known[number, name.bounds]

    def _score(self, number: int, tie: float | None) -> float:
        if tie is not None:
            return calibration().probability(tie)
        return 1.0 if (given := self.scores[number]) is None else given

    def _before_stop(self, text: str, past: int) -> str:
        """ "Acme Inc." shares its full stop with the sentence."""
        end = self.doc[past - 1 : past].end_char
        after = self.naming.reading.text[end : end + 2]
        return text.removesuffix(".") if after[:1] == "." and after != ".." else text


def _cased(name: str, replaced: Token) -> str:
    if replaced.text.isupper():
        return name.upper()
    first = name.split()[0].split("-")[0]
    # mRNA, p53, n-hexane and α-quartz keep their small letter even at the start of a sentence.
    plain = first.isascii() and first.islower() and not any(map(str.isdigit, first))
    if replaced.text[0].isupper() and plain and name[1:2] != "-":
        return name[0].upper() + name[1:]
    return name
