"""A name without the titles and descriptions that stand before it."""

from itertools import groupby

from spacy.tokens import Doc

from ..text.genders import SEX_OF_TITLE, is_common_word, is_given_name
from ..text.heads import is_content
from ..text.phrases import AND, Piece
from ..text.tags import NOUNS
from ..text.wordlists import TITLES, words

# These are part of what someone is called, where only one name follows: Mrs. Smith, Queen Anne.
_COURTESIES = frozenset(SEX_OF_TITLE) | words("dr doctor pope saint st")
_ALL_TITLES = TITLES | _COURTESIES
_PARTICLES = words("- de del della da di du van von der den bin ibn al el la le ter ten dos")
_PEOPLE = ("PER", "PERSON")
_BODIES = ("ORG", "LOC", "GPE", "PRODUCT")


def without_titles(doc: Doc, core: list[Piece], is_person: bool) -> list[Piece]:
    """The words of "Ana Roy" for "Chief Executive Ana Roy", and so for each name of a list."""
    parts = [list(run) for _, run in groupby(core, lambda p: p.text in AND or p.text == ",")]
    # In "the singer and actor Ana Roy" there is one name, and in "Ana and Tom" two.
    if is_person or len(parts) < 3 or not all(part[-1].text[0].isupper() for part in parts[::2]):
        return core[_start(doc, core, is_person) :]
    return [piece for part in parts for piece in part[_start(doc, part, _is_titled(part)) :]]


def _is_titled(phrase: list[Piece]) -> bool:
    """Whether it ends in a title, a given name and a surname."""
    if len(phrase) < 3:
        return False
    title, given, last = (piece.text for piece in phrase[-3:])
    return _plain(title) in _ALL_TITLES and is_given_name(given) and not is_common_word(last)


def _start(doc: Doc, phrase: list[Piece], is_person: bool) -> int:
    """Where the name itself starts, or 0."""
    text, last = [piece.text for piece in phrase], len(phrase) - 1
    start = len(text)
    while start and _in_name(text[start - 1]):
        start -= 1
    while start <= last and text[start] in _PARTICLES:
        start += 1
    if start > last:
        return 0
    label = doc[phrase[-1].i].ent_type_
    entities = [i for i in range(start, len(text)) if doc[phrase[i].i].ent_iob_ == "B"]
    if not is_person and label not in _PEOPLE:  # the carmaker Volvo
        named = label in _BODIES and entities == [start] and start > 1
        return (
            start if named and phrase[start - 1].tag == "NN" and _describes(phrase[:start]) else 0
        )
    starts = [start, *(i + 1 for i in range(last) if _plain(text[i]) in _ALL_TITLES)]
    if label in _PEOPLE:
        starts += entities
    else:
        starts += [i + 1 for i in range(last - 1) if is_common_word(text[i])]
    start = max(starts)
    is_office = start == last and label not in _PEOPLE and is_common_word(text[last])
    if not start or is_office or not _describes(phrase[:start]):
        return 0
    return start - (start == last and _plain(text[start - 1]) in _COURTESIES)


def _plain(word: str) -> str:
    return word.lower().rstrip(".")


def _in_name(word: str) -> bool:
    return word in _PARTICLES or (word[0].isupper() and is_content(word) and word != "'s")


def _describes(before: list[Piece]) -> bool:
    """Not in "the mayor of Oslo" or "the wife of President Roy", where the name is another's."""
    links = [i for i, piece in enumerate(before) if piece.tag in ("IN", "TO")]
    office = links == [1] and before[0].text.istitle() and before[-1].text.lower() not in TITLES
    return before[-1].tag in NOUNS and (not links or (office and len(before) > 2))
