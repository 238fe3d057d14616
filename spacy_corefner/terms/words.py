"""A text as the words that terms are made of, each under a key that its spellings share."""

import re
import unicodedata
from bisect import bisect_left
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from ..text.grammar import Parsed, decode
from ..text.latex import GREEK
from ..text.lexicon import AUXILIARIES, FUNCTION_WORDS
from ..text.plain import plain_words
from ..text.plurals import singular, singular_short_form
from ..text.sentences import Sentences
from ..text.spelling import PREFIXES, american
from ..text.tags import guess_tags
from ..text.wordlists import words

CLOSED = (FUNCTION_WORDS | AUXILIARIES | words("not than also if whether while")) - {"mine", "ca"}

_AFTER_SYMBOL = words("based containing doped free like rich")
_NO_SYMBOLS = words("By Of On To")
_DROPPED = re.compile(r"['’]s$|['’()\u0300-\u036f\u00ad]")
_PLAIN = re.compile("[a-z]+")
_PLAIN_NAME = re.compile("[a-z]+(?: [a-z]+)*")
_LETTERS = str.maketrans({letter: name for name, letter in GREEK.items()})


class Word(NamedTuple):
    text: str
    key: str
    start: int
    end: int
    # What ties it to the word before: " ", "-" or "/". Anything else parts the two.
    joint: str
    tag: str


@lru_cache(maxsize=1 << 17)
def word_key(word: str) -> str:
    """In lower case, the singular and American spelling. Co, CO, SiN and AIDS keep their case."""
    word = singular_short_form(_DROPPED.sub("", unicodedata.normalize("NFKD", word)))
    letters = sum(map(str.isalpha, word))
    is_symbol = letters <= 2 or (letters <= 3 + word.isupper() and not word[1:].islower())
    if is_symbol and len(word) > 1 and not word.islower() and word not in _NO_SYMBOLS:
        return word
    return american(singular(word.lower().translate(_LETTERS)))


def phrase_key(phrase: list[Word]) -> str:
    """Spaces and hyphens do not count: "inter-track" is "intertrack"."""
    return phrase[0].key + "".join("/" * (w.joint == "/") + w.key for w in phrase[1:])


def spell(phrase: list[Word]) -> str:
    text = phrase[0].text + "".join(word.joint + word.text for word in phrase[1:])
    return text + ")" * (text.count("(") - text.count(")"))


@lru_cache(maxsize=1 << 12)
def name_words(name: str) -> list[Word]:
    """The words of a name that stands alone, such as a keyword."""
    if _PLAIN_NAME.fullmatch(name):  # most names, by a shorter way
        return [Word(w[0], word_key(w[0]), *w.span(), " ", "NN") for w in _PLAIN.finditer(name)]
    return [word for sentence in split_words(name, [], {}) for word in sentence]


def term_key(name: str) -> str:
    if name.islower() and name.replace(" ", "").isalpha():  # most names, by a shorter way
        return "".join(map(word_key, name.split()))
    return phrase_key(found) if (found := name_words(name)) else ""


def read_sentences(text: str, grammar: str | None = None) -> list[list[Word]]:
    """With the sentences and tags of the stored grammar, or without one the rule's."""
    if parsed := decode(grammar, text):
        return split_words(text, [start for start, word in parsed.items() if word.opens], parsed)
    found = []
    for sentence in split_words(text, Sentences(text).edges, {}):
        tags = guess_tags([w.text for w in sentence], [w is sentence[0] for w in sentence])
        found.append([w._replace(tag=tag) for w, tag in zip(sentence, tags, strict=True)])
    return found


def split_words(text: str, edges: list[int], parsed: dict[int, Parsed]) -> list[list[Word]]:
    """The words of the sentences that start at `edges`, but for markup and publishers' labels."""
    found, tag = [], ""
    for shown, start, end, joint in plain_words(text):
        # The tagger may have read it as part of the word before, or with a mark in front of it.
        tag = parsed[start].tag if start in parsed else tag if joint in ("-", "/") else "NN"
        found.append(Word(shown, word_key(shown), start, end, joint, tag))
    firsts = [bisect_left(found, edge, key=lambda word: word.start) for edge in edges]
    return [_respelt(found[a:b]) for a, b in pairwise([0, *firsts, len(found)]) if a < b]


def _respelt(sentence: list[Word]) -> list[Word]:
    """Without the capitals that say nothing, and with each prefix joined to its word."""
    if all(w.text == w.text.upper() for w in sentence) and any(
        len(w.text) > 5 and w.text.isalpha() for w in sentence
    ):
        sentence = [w._replace(text=w.text.lower(), key=word_key(w.text.lower())) for w in sentence]
    is_title = not any(len(word.text) > 4 and word.text.islower() for word in sentence)
    found: list[Word] = []
    for word in sentence:
        if (is_title or not found) and word.text.istitle() and word.text.lower() in CLOSED:
            word = word._replace(key=word_key(word.text.lower()))
        if word.joint == "-" and found and (prefix := found[-1]).text.lower() in PREFIXES:
            may_be_symbol = len(prefix.text) == 2 and not prefix.text.islower()
            opens = prefix.text.istitle() and (is_title or len(found) == 1)
            is_word = word.key.islower() and word.text[1:].islower()
            if not may_be_symbol or (opens and is_word and word.key not in _AFTER_SYMBOL):
                key = word_key(prefix.text.lower() + word.text)
                text = f"{prefix.text}-{word.text}"
                found[-1] = Word(text, key, prefix.start, word.end, prefix.joint, word.tag)
                continue
        found.append(word)
    return found
