"""A text as the words that terms are made of, each under a key that its spellings share."""

import re
import unicodedata
from bisect import bisect_right
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from ..text.grammar import Parsed, decode
from ..text.latex import GREEK, find_formulas, plain_text
from ..text.lexicon import AUXILIARIES, FUNCTION_WORDS
from ..text.noise import hide_noise
from ..text.plurals import singular, singular_short_form
from ..text.sentences import Sentences
from ..text.tags import guess_tags
from ..text.wordlists import words

CLOSED = (FUNCTION_WORDS | AUXILIARIES | words("not than also if whether while")) - {"mine", "ca"}

# With what belongs to it in L1(0), Ca2+, C++, 2.5 and Parkinson's.
_WORD = re.compile(
    r"[^\W_](?:[^\W_]|[\u0300-\u036f\u00ad]|(?<=\d)[.,](?=\d)|\(\d{1,3}\))*"
    r"(?:['’]s\b|(?<=s)['’](?= \w)|[+#]+(?!\w))?"
)
# What may stand between two words of a term. A line may wrap there.
_JOINT = re.compile(r"([-‐‑–]{1,2})\s?|(/)|[^\S\n]*\n?[^\S\n]*")
# These are no words: "non-smoker" does not speak of smokers, nor "co-occurrence" of cobalt.
_PREFIXES = words(
    "anti bi bio co de e ex inter intra macro meta micro mid multi nano neo non poly post pre "
    "pseudo quasi re self semi socio sub super trans ultra un"
)
_AFTER_SYMBOL = words("based containing doped free like rich")
_BARE_NAME = re.compile(r"[A-Za-z\d /-]*")
_DROPPED = re.compile(r"['’]s?$|[()\u0300-\u036f\u00ad]")
_LETTERS = str.maketrans({letter: name for name, letter in GREEK.items()})
_BRITISH = [
    (re.compile(ending), american)
    for ending, american in [
        (r"(?<=...[iy])s(?=(?:ation|ed?|er|ing)$)", "z"),
        (r"(?<=..[^fhpty])our(?=(?:al|hood)?$)", "or"),
        (r"(?<=..[bt])re$", "er"),
        (r"(?<=...[ae])ll(?=(?:ing|ed)$)", "l"),
        (r"(?<=[hnpmc])ae(?=[dms])|^oe(?=[ds])", "e"),
    ]
]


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
    if is_symbol and len(word) > 1 and not word.islower():
        return word
    word = singular(word.lower().translate(_LETTERS))
    for ending, american in _BRITISH:
        word = ending.sub(american, word)
    return word


def phrase_key(phrase: list[Word]) -> str:
    """Spaces and hyphens do not count: "inter-track" is "intertrack"."""
    return phrase[0].key + "".join("/" * (w.joint == "/") + w.key for w in phrase[1:])


def spell(phrase: list[Word]) -> str:
    text = phrase[0].text + "".join(word.joint + word.text for word in phrase[1:])
    return text + ")" * (text.count("(") - text.count(")"))


@lru_cache(maxsize=1 << 12)
def name_words(name: str) -> list[Word]:
    """The words of a name that stands alone, such as a keyword."""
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
    plain, starts, ends = _plain(text)
    sentences: dict[int, list[Word]] = defaultdict(list)
    last, tag = 0, ""
    for found in _WORD.finditer(plain):
        first, past = found.span()
        shown, start, joint, last = found[0], starts[first], plain[last:first], past
        if joint != " " and (tie := _JOINT.fullmatch(joint)):
            joint = "-" if tie[1] else tie[2] or " "
        # The tagger may have read it as part of the word before, or with a mark in front of it.
        tag = parsed[start].tag if start in parsed else tag if joint in ("-", "/") else "NN"
        word = Word(shown, word_key(shown), start, ends[past - 1], joint, tag)
        sentences[bisect_right(edges, start)].append(word)
    return [_respelt(sentence) for sentence in sentences.values()]


def _plain(text: str) -> tuple[str, list[int] | range, list[int] | range]:
    """The text as it reads, and where each of its characters starts and ends in the original."""
    is_bare = _BARE_NAME.fullmatch(text)
    quiet, formulas = (None, {}) if is_bare else (hide_noise(text), dict(find_formulas(text)))
    if not (quiet or formulas):
        return text, range(len(text)), range(1, len(text) + 1)
    shown = list(quiet.characters if quiet else text)
    for start, end in formulas.items():
        read = plain_text(text[start:end]) if end - start < 20 else ""
        shown[start:end] = [read if read.isalnum() else "§", *[""] * (end - start - 1)]
    starts = [i for i, read in enumerate(shown) for _ in read]
    return "".join(shown), starts, [formulas.get(i, i + 1) for i in starts]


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
        if word.joint == "-" and found and (prefix := found[-1]).text.lower() in _PREFIXES:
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
