"""The grammar of putting a name in a pronoun's place."""

from typing import NamedTuple

from spacy.tokens import Token

from ..text.capitals import opens_sentence
from ..text.heads import is_content, is_participle
from ..text.lexicon import DETERMINERS, PREPOSITIONS, PRONOUNS
from ..text.phrases import is_adverb
from ..text.plurals import is_plural
from ..text.wordlists import AUXILIARIES, INDEFINITE_PRONOUNS, NUMBERS, words

_THIRD_PERSON = words("he him his she her hers it its they them their theirs")
_POSSESSIVE = words("his hers its their theirs")
_EITHER_SEX = [{"he", "she"}, {"his", "her"}, {"him", "her"}, {"his", "hers"}]
_OPENING_QUOTES = words("\" “ ‘ ' ``")

# What cannot open the noun phrase that a possessive "her" would own.
_AFTER_OBJECT = (AUXILIARIES - words("will might being")) | words(
    "all another any because both each either how if less much no off out since some such than "
    "though although unless up down whether while why till enough"
)
_TIMES = words("day night week month year time morning evening summer winter spring weekend")
_GIVING = words(
    "ask asked asking asks award awarded bought bring brings brought buy cost denied earned gave "
    "give given gives giving grant granted hand handed lend lent offer offered offering offers owe "
    "owed paid pay promised send sending sends sent taught teach wish wished"
)
_GIFTS = words(
    "access advice cash comfort confidence courage credit food hope information luck milk money "
    "permission pleasure strength tea coffee time trouble water"
)
_TELLING = words("assure assured promised remind reminded tell telling tells told warn warned")
_NAMING = words("call called calling calls name named crowned elected appointed dubbed")
_CAUSING = words(
    "bade feel felt find found hear heard help helped helping helps keep keeps kept leave leaves "
    "left let lets letting made make makes making saw see seeing seen sees set watch watched"
)
# Verbs and adjectives that complete "made her ..." and "saw her ...".
_COMPLEMENTS = words(
    "afraid alive angry anxious arrive ashamed asleep awake become believe busy carry choose climb "
    "come cry dance dead decide die do eat enter escape fall famous feel find finish forget free "
    "get give go happy have ill keep know laugh learn leave live look lose make move nervous open "
    "pass pay play proud put read realise realize run sad safe say see seem sick sing sit sleep "
    "smile speak stand start stay stop take talk tell think try understand wait walk want warm "
    "win wonder write"
)
_MOVING = words(
    "bring brought call called carried drive drove follow followed get got held hold invited "
    "kissed led paid pay pulled pushed send sent take takes took walk walked want welcome "
    "welcomed won"
)
# After "'s" these make a perfect and not a passive.
_ACTIVE = words(
    "appeared arrived become been begun come decided died fallen gone got gotten grown had "
    "happened lived managed risen seemed slept started stayed tried wanted worked"
)
_AFTER_HAD = words("been better thought")


class Name(NamedTuple):
    text: str  # as in mid-sentence
    plural: bool


def is_replaceable(token: Token) -> bool:
    """A third-person pronoun, not a word spelt like one: IT, He (helium), she-wolf, "he or she"."""
    if token.lower_ not in _THIRD_PERSON:
        return False
    before, after = _before(token), _after(token)
    if token.text.isupper() and not any(w.isupper() and len(w) > 1 for w in before[:1] + after[:1]):
        return False
    if token.text == "He" and (before[0] == "(" or before[0].islower()):
        previous = token.doc[token.i - 1]
        if not previous.is_space and not opens_sentence(token):
            return False
    if after[0] == "-" and not token.whitespace_ and after[1].isalpha():
        return bool(token.nbor().whitespace_)
    return not any(
        link in ("or", "/") and {token.lower_, other.lower()} in _EITHER_SEX
        for link, other in (before[:2], after[:2])
    )


def substitute(token: Token, name: Name, opens_phrase: bool, apostrophe: str) -> tuple[str, int]:
    """The text for the pronoun and any contracted verb, and the token after the last one replaced.

    `opens_phrase` says that a longer mention starts at the pronoun, as "her bike" does.
    """
    text, end = name.text, token.i + 1
    word = token.lower_
    if word in _POSSESSIVE or (word == "her" and (opens_phrase or _is_possessive_her(token))):
        return _possessive(name, word, apostrophe), end
    if word in ("he", "she", "it", "they") and (verb := _contracted_verb(token, name)):
        return f"{text} {verb}", end + 1
    return text, end


def _possessive(name: Name, pronoun: str, apostrophe: str) -> str:
    text = name.text
    if text.endswith(("'s", "’s", "s'", "s’")):
        return text
    last = text.split()[-1]
    # "James's" and "Mars's", but "the students'" and "the United States'".
    several = pronoun.startswith("their") and name.plural and " and " not in text
    common = last.islower() or (pronoun == "its" and text.lower().startswith("the "))
    bare = text.endswith("s") and (several or (common and is_plural(last)))
    return text + apostrophe + ("" if bare else "s")


def _is_possessive_her(token: Token) -> bool:
    if token.tag_ in ("PRP", "PRP$"):
        return token.tag_ == "PRP$"
    if token.text == "Her":
        return True
    verb, after = _before(token)[0].lower(), _after(token)
    if after[0] in _OPENING_QUOTES and token.whitespace_ and not token.nbor().whitespace_:
        after = after[1:]
    if token.text.isupper():
        after = [word.lower() for word in after]
    word, second = after[:2]
    if second == "-" or word in ("own", "$", "£", "€"):  # her in-laws, her so-called friend
        return word[:1].isalnum() or word in "$£€"
    ends = not is_content(second) or second in _AFTER_OBJECT or is_adverb(second)
    if not is_content(word) or word in _AFTER_OBJECT or word in INDEFINITE_PRONOUNS - {"former"}:
        return word == "one" and not ends
    if word in ("last", "next", "every", "many", "several") or word in NUMBERS or word.isdigit():
        return not (verb in _GIVING or _is_time(word, second, verb) or (ends and word != "last"))
    if word in ("very", "more", "most", "well"):
        return not ends and second not in _COMPLEMENTS and verb not in _GIVING | _CAUSING
    if is_adverb(word) or is_participle(word):  # her newly built house, her lost keys
        return not ends and (is_participle(word) or word not in ("again", "today", "yesterday"))
    if word in ("back", "home"):
        return verb not in _MOVING or (word == "home" and not ends)
    if verb in _CAUSING and (word in _COMPLEMENTS or (word.endswith("ing") and ends)):
        return word in ("ring", "wedding", "living", "painting", "writing", "training")
    if verb in _TELLING and (second in AUXILIARIES or is_participle(second)):  # told her Tom left
        return False
    if verb in _NAMING and word.istitle():
        return not ends
    if verb in _GIVING and (is_plural(word) or word in _GIFTS):  # gave her flowers (to Tom)
        asks = verb.startswith("ask") and word not in ("questions", "things")
        return asks or second in ("to", "away", "back", "up") and word not in _GIFTS
    return True


def _is_time(word: str, second: str, verb: str) -> bool:
    """True in "saw her last week", but not in "on her last day"."""
    span = second in _TIMES or (second.removesuffix("s") in _TIMES and word != "last")
    return span and verb not in PREPOSITIONS and verb not in ("spent", "spend", "was", "is")


def _contracted_verb(token: Token, name: Name) -> str | None:
    """The verb of "it's" or "they've" in full: "the alloy's" would read as a possessive."""
    if token.i + 1 == len(token.doc):
        return None
    clitic = token.nbor()
    ending = clitic.lower_.lstrip("'’")
    if token.whitespace_ and ending == clitic.lower_:
        return None
    following = [word.lower() for word in _after(clitic)]
    word, second, *_ = [w for w in following if not is_adverb(w) and w != "all"] + ["", ""]
    if ending == "s":
        takes_object = second in DETERMINERS or second in PRONOUNS or second in INDEFINITE_PRONOUNS
        passive = word in ("called", "named", "considered") or _before(token)[0] == "what"
        active = word in _ACTIVE or (is_participle(word) and takes_object and not passive)
        return "has" if active else "is"
    if ending == "d":
        return "had" if is_participle(word) or word in _AFTER_HAD else "would"
    if ending in ("re", "ve"):
        return {"re": ("is", "are"), "ve": ("has", "have")}[ending][name.plural]
    return "will" if ending == "ll" else None


def _after(token: Token) -> list[str]:
    """The next four words, or empty strings. A blank line ends them."""
    found = []
    for other in token.doc[token.i + 1 : token.i + 9]:
        if other.is_space and other.text.count("\n") > 1:
            break
        if not other.is_space:
            found.append(other.text.replace("’", "'"))
    return (found + [""] * 4)[:4]


def _before(token: Token) -> list[str]:
    """The two words before, the nearer first."""
    found = [other.text for other in token.doc[max(token.i - 4, 0) : token.i] if not other.is_space]
    return (found[::-1] + [""] * 2)[:2]
