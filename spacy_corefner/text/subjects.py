"""The subject of an object's verb, which the object cannot stand for: "Beth paid her"."""

from .lexicon import AUXILIARIES, PREPOSITIONS, PRONOUNS
from .reading import Reading
from .tags import ADVERBS, NOUNS, RELATIVE, VERBS
from .wordlists import words

_FINITE = frozenset(["VBD", "VBP", "VBZ", "MD"])
_NEVER_OBJECT = words("i we he she they my our your his its their mine ours yours hers theirs")
# After these, what follows may be the subject again.
_EQUATING = (AUXILIARIES - words("has have had do does did")) | words(
    "become becomes became becoming remain remains remained mean means meant call calls called "
    "name names named"
)
# "Tom spoke to him" needs two people, and "Tom looked behind him" does not.
_GOVERNED = words("to at for of on from")
_ALSO_CONJUNCTIONS = words("after as before until")
# Their object is the subject of the infinitive that follows.
_CONTROLLING = tuple(
    words("allow ask enabl encourag expect forc help permit persuad requir tell told urg want")
)
_REACH = 12


def subject_of(reading: Reading, first: int, last: int) -> int | None:
    """The last word of the subject, if these words are an object and the tags leave no doubt."""
    found, tags = reading.words, reading.tags
    if first < 2 or reading.opens[first]:
        return None
    verb = first - 1 - (found[first - 1].text in _GOVERNED)
    if tags[verb] not in VERBS or found[verb].text.lower() in _EQUATING:
        return None
    text = found[last].text.lower()
    if text in _NEVER_OBJECT or text.endswith(("self", "selves")) or tags[last] in ("PRP$", "POS"):
        return None
    after = [tag for tag in tags[last + 1 : last + 4] if tag not in ADVERBS]
    if text not in ("him", "me", "us", "them") and after and after[0] in _FINITE | {"POS", "CC"}:
        return None  # Acme said it would
    return _subject(reading, verb, max(verb - 2 * _REACH, 0))


def opens_subject(reading: Reading, first: int) -> bool:
    """False for the "Tom" of "the son of Tom paid him" and of "those who knew Tom paid him"."""
    if reading.opens[first] or reading.words[first].text.lower() in _NEVER_OBJECT:
        return True
    if reading.words[first - 1].text.lower() in PREPOSITIONS - _ALSO_CONJUNCTIONS:
        return False
    before = reading.tags[first - 1]
    if before in VERBS:
        return RELATIVE.isdisjoint(reading.tags[max(first - 5, 0) : first]) and before != "VBG"
    return before != "POS"


def _subject(reading: Reading, verb: int, limit: int) -> int | None:
    found, tags = reading.words, reading.tags
    start = verb
    while start > limit and not reading.opens[start] and _continues(reading, start - 1):
        start -= 1
    if start <= limit or reading.opens[start]:
        return None
    before = start - 1
    if tags[before] not in NOUNS and found[before].text.lower() not in PRONOUNS:
        return None
    if tags[start] != "TO":
        return before if not _FINITE.isdisjoint(tags[start : verb + 1]) else None
    # An infinitive after a noun: that of "allows us to", or else one of purpose.
    inner = range(before, max(before - _REACH, limit), -1)
    main = next((i for i in inner if tags[i] in VERBS or reading.opens[i]), None)
    if main is None or tags[main] not in VERBS:
        return None
    links = {found[i].text for i in range(main + 1, start) if tags[i] in ("IN", "TO", ",", "CC")}
    if found[main].text.lower().startswith(_CONTROLLING):
        return None if links else before
    if links - {"of"} or found[main].text.lower() in AUXILIARIES:
        return None
    return _subject(reading, main, limit)


def _continues(reading: Reading, word: int) -> bool:
    """Whether this word is in one group with the verb after it, as all of "did not want to" is."""
    tag = reading.tags[word]
    if tag in VERBS:
        text = reading.words[word].text.lower()
        if reading.tags[word + 1] == "TO":
            return text not in _EQUATING  # the way to stop pests is to pick them
        return text in AUXILIARIES
    return tag in ADVERBS or tag == "TO"
