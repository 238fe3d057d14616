"""The grammar of putting a name in a pronoun's place."""

from typing import NamedTuple

from spacy.tokens import Token

from ..text.capitals import Capitals
from ..text.lexicon import DETERMINERS, PRONOUNS
from ..text.plurals import is_plural
from ..text.reading import Reading
from ..text.tags import ADJECTIVES, ADVERBS, NOUNS
from ..text.vocabulary import is_often_verb, is_word
from ..text.wordlists import INDEFINITE_PRONOUNS, QUANTIFIERS, words

THIRD_PERSON = words("he him his she her hers it its they them their theirs")
_POSSESSIVE = words("his hers its their theirs")
_PARTS = QUANTIFIERS | words("half none part")
_EITHER_SEX = [{"he", "she"}, {"his", "her"}, {"him", "her"}, {"his", "hers"}]
_OPENS_OBJECT = DETERMINERS | PRONOUNS | INDEFINITE_PRONOUNS
_IN_NOUN_GROUP = NOUNS | ADJECTIVES | {"CD", "$", "VBG"}
_NEVER_PASSIVE = words("been got had become come arrived happened died fallen risen")
_PAST = ("VBN", "VBD")
# The tagger sees too few of "gave her flowers", "made her laugh" and "paid her back" to learn them.
_GIVING = words("give gives giving gave given send sent offer offered bought brought handed")
_CAUSING = words("make makes making made let lets help helped see saw seen hear heard watched")
_RETURNING = words("pay paid call called take took bring get got want win won hold held welcomed")


class Name(NamedTuple):
    text: str  # as in mid-sentence
    plural: bool


class Tagged(NamedTuple):
    text: str
    tag: str


def is_replaceable(token: Token, capitals: Capitals) -> bool:
    """A third-person pronoun, not a word spelt like one: IT, He (helium), she-wolf, "he or she"."""
    if token.lower_ not in THIRD_PERSON:
        return False
    before = [t.text for t in token.doc[max(token.i - 4, 0) : token.i] if not t.is_space]
    before = (before[::-1] + [""] * 2)[:2]
    after = [word.text for word in following(capitals.reading, token.i)]
    if token.text.isupper() and not any(w.isupper() and len(w) > 1 for w in before[:1] + after[:1]):
        return False
    if token.text == "He" and (before[0] == "(" or before[0].islower()):
        previous = token.doc[token.i - 1]
        if not previous.is_space and not capitals.opens_sentence(token):
            return False
    if after[0] == "-" and not token.whitespace_ and after[1].isalpha():
        return bool(token.nbor().whitespace_)
    return not any(
        link in ("or", "/") and {token.lower_, other.lower()} in _EITHER_SEX
        for link, other in (before[:2], after[:2])
    )


def substitute(
    reading: Reading, token: Token, name: Name, opens_phrase: bool, apostrophe: str
) -> tuple[str, int]:
    """The text for the pronoun and any contracted verb, and the token after the last one replaced.

    `opens_phrase` says that a longer mention starts at the pronoun, as "her bike" does.
    """
    text, end = name.text, token.i + 1
    word = token.lower_
    if word in _POSSESSIVE or (word == "her" and (opens_phrase or _owns(reading, token))):
        return _possessive(name, word, apostrophe), end
    if word in ("it", "them") and _is_partitive(reading, token):
        return _definite(name), end
    if word in ("he", "she", "it", "they") and (verb := _contracted_verb(reading, token, name)):
        return f"{text} {verb}", end + 1
    return text, end


def _is_partitive(reading: Reading, token: Token) -> bool:
    place = reading.word_at(token.i) or 0
    if place < 2 or reading.words[place - 1].text != "of":
        return False
    return reading.words[place - 2].text.lower() in _PARTS or reading.tags[place - 2] == "CD"


def _definite(name: Name) -> str:
    """For "half of the 40 cells", where the text had "40 cells"."""
    first, _, rest = name.text.partition(" ")
    if first in ("a", "an", "some"):
        return f"the {rest}" if rest else name.text
    bare = first not in DETERMINERS | QUANTIFIERS and not any(map(str.isupper, first))
    return f"the {name.text}" if bare else name.text


def _possessive(name: Name, pronoun: str, apostrophe: str) -> str:
    text = name.text
    if text.endswith(("'s", "’s", "s'", "s’")):
        return text
    last = text.split()[-1]
    # "James's" and "Mars's", but "the students'" and "the United States'".
    several = pronoun.startswith("their") and name.plural and " and " not in text
    titled = text.lower().startswith("the ") or (" " in text and is_word(last.lower()))
    common = last.islower() or (pronoun == "its" and titled)
    bare = text.endswith("s") and (several or (common and is_plural(last)))
    return text + apostrophe + ("" if bare else "s")


def _owns(reading: Reading, her: Token) -> bool:
    """By its tag, if a noun group follows that it could own."""
    if her.tag_ in ("PRP", "PRP$") or her.text == "Her":
        return her.tag_ != "PRP"
    first, second, *_ = following(reading, her.i)
    if second.text == "-":  # her in-laws
        return first.text.isalnum()
    quoted = first.text in ('"', "'") and bool(her.whitespace_) and not her.nbor().whitespace_
    leads = quoted or first.tag in ADVERBS or first.tag in _PAST  # her newly built house
    group = first.tag in _IN_NOUN_GROUP or (leads and second.tag in {*_IN_NOUN_GROUP, *_PAST})
    if second.tag not in _IN_NOUN_GROUP:
        verb = her.doc[her.i - 1].lower_ if her.i else ""
        if first.text == "back":
            return verb not in _RETURNING and verb not in _GIVING
        if verb in _GIVING and first.tag == "NNS" and second.text not in ("to", "away", "back"):
            return False
        if verb in _CAUSING and is_often_verb(first.text):
            return False
    return group and (quoted or reading.tag_at(her.i) != "PRP")


def _contracted_verb(reading: Reading, token: Token, name: Name) -> str | None:
    """The verb of "it's" or "they've" in full: "the alloy's" would read as a possessive."""
    if token.i + 1 == len(token.doc):
        return None
    clitic = token.nbor()
    ending = clitic.lower_.lstrip("'’")
    if token.whitespace_ and ending == clitic.lower_:
        return None
    rest = [w for w in following(reading, clitic.i) if w.tag not in ADVERBS and w.text != "all"]
    verb, after, *_ = rest + [Tagged("", "")] * 2
    if ending == "s":  # "it's sold" is a passive, and "he's sold the car" a perfect
        takes_object = verb.tag in _PAST and after.text.lower() in _OPENS_OBJECT
        perfect = takes_object and verb.text not in ("called", "named", "considered")
        times = ("ever",) if token.lower_ == "it" else ("ever", "never", "already", "just")
        perfect |= verb.tag in _PAST and following(reading, clitic.i)[0].text in times
        return "has" if perfect or verb.text in _NEVER_PASSIVE else "is"
    if ending == "d":
        return "had" if verb.tag in _PAST or verb.text in ("been", "better") else "would"
    if ending in ("re", "ve"):
        return {"re": ("is", "are"), "ve": ("has", "have")}[ending][name.plural]
    return "will" if ending == "ll" else None


def following(reading: Reading, token: int) -> list[Tagged]:
    """The next four words of the token's sentence, or empty ones."""
    found = []
    if (place := reading.word_at(token)) is not None:
        for i in range(place + 1, min(place + 5, len(reading.words))):
            if reading.opens[i]:
                break
            found.append(Tagged(reading.words[i].text, reading.tags[i]))
    return (found + [Tagged("", "")] * 4)[:4]
