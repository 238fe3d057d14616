"""A term's name among its spellings, and its broader terms."""

from collections import Counter
from collections.abc import Container
from typing import NamedTuple

from .words import name_words, phrase_key


class Spelling(NamedTuple):
    text: str
    is_short: bool  # whether it has a short form in it that is spelt out elsewhere
    papers: int
    in_prose: int  # its uses in abstracts, where capitals say more than in titles and keywords


def choose_names(spellings: list[Spelling]) -> list[str]:
    """The name, then the others by their papers. Of those that differ in case alone, one."""
    if len(spellings) == 1:
        return [spellings[0].text]
    written = {each.text for each in spellings if each.in_prose}
    papers, shown = Counter[str](), dict[str, Spelling]()
    for each in sorted(spellings, key=lambda s: (-s.in_prose, -s.papers, s.text.swapcase())):
        lower = each.text[0].lower() + each.text[1:]
        papers[each.text.lower()] += each.papers
        shown.setdefault(each.text.lower(), each._replace(text=lower) if lower in written else each)
    ranked = [shown[each] for each in sorted(papers, key=lambda each: (-papers[each], each))]
    # "DNA" is better known than what it stands for.
    enough = papers.total() / 10
    spelt = (s for s in ranked if not s.is_short and papers[s.text.lower()] >= enough)
    name = next(spelt, ranked[0]).text
    return [name, *(each.text for each in ranked if each.text != name)]


def broader_key(name: str, known: Container[str]) -> str | None:
    """The longest end of its head that is a term: "lithography" for "nanoimprint lithography"."""
    found = name_words(name)
    linked = next((i for i, w in enumerate(found) if w.key == "of" and w.joint == " "), len(found))
    head = found[:linked]
    firsts = (i for i in range(linked == len(found), len(head)) if not i or head[i].joint != "/")
    return next((key for i in firsts if (key := phrase_key(head[i:])) in known), None)
