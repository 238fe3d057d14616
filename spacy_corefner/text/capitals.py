"""Whether a capital letter marks a name or only the start of a sentence."""

import re
from functools import cached_property

from spacy.lang.en.stop_words import STOP_WORDS
from spacy.tokens import Doc, Span, Token

from .lexicon import FUNCTION_WORDS
from .plurals import singular
from .wordlists import (
    ADVERBS,
    COMMON_WORDS,
    GENERIC_MODIFIERS,
    GENERIC_NOUNS,
    NUMBERS,
    TITLES,
    words,
)

_OPENERS = FUNCTION_WORDS | ADVERBS | STOP_WORDS
_COMMON = COMMON_WORDS | GENERIC_NOUNS | GENERIC_MODIFIERS | NUMBERS | ADVERBS | STOP_WORDS
# Endings that many common words have, and few names.
_COMMON_ENDING = re.compile(
    r"...(?:tion|sion|ment|ness|[cilrsv]ity|ology|graphy|scopy|metry|ism|ist|ical|ional|tial|ous"
    r"|[st]ive|able|ible|[eao]tic|onic|ular|ized|ised|ated|[ilpt]ed|ally|[eglst]ly|ysis|ture|oxide"
    r"|[lnr]ium|[hlrz]ene)$|^(?:nano|micro(?!so)|multi|electro|photo|thermo|bio|poly|non)..."
)
_NAME_LABELS = words("PER PERSON ORG LOC GPE NORP FAC MISC PRODUCT EVENT WORK_OF_ART LANGUAGE")
_OPENING_MARKS = words("\" ' “ ‘ ` `` ( [ ” ’ '' ) ] * • - – — #")
_STOP = re.compile(r"[.!?…:]+")


def opens_sentence(token: Token) -> bool:
    """Whether any word would have a capital here. It needs no sentence boundaries."""
    if token.is_sent_start:
        return True
    doc = token.doc
    for i in range(token.i - 1, max(token.i - 8, -1), -1):
        text = doc[i].text
        if text.isspace():
            if text.count("\n") > 1:
                return True
        elif text in ('"', "“") and not doc[i].whitespace_ and i and doc[i - 1].text == ",":
            return True  # she said, "The ...
        elif text not in _OPENING_MARKS:
            # The tokeniser leaves the full stop on "300 K." and "Inc.". A name may follow those.
            abbreviation = text.endswith(".") and text[:-1].lower() not in TITLES
            closes = abbreviation and token.lower_ in _OPENERS
            return closes or bool(_STOP.fullmatch(text))
    return True


class Capitals:
    """What one Doc shows about its own words' capitals."""

    def __init__(self, doc: Doc) -> None:
        self.doc = doc

    @cached_property
    def _seen(self) -> tuple[set[str], set[str]]:
        """The words seen in lower case, and those seen with a capital in mid-sentence."""
        lower, capital = set(), set()
        for token in self.doc:
            text = token.text
            if text.islower():
                lower.add(text)
            elif text.istitle() and text not in capital and not opens_sentence(token):
                capital.add(text)
        return {singular(word) for word in lower}, capital

    def is_name(self, token: Token) -> bool:
        """Whether the tags, the entities or the rest of the text show the word to be a name."""
        if token.pos_ == "PROPN" or token.ent_type_ in _NAME_LABELS:
            return True
        return token.text in self._seen[1] and singular(token.lower_) not in self._seen[0]

    def is_common(self, token: Token) -> bool:
        """Whether the word has a capital only for its place. In doubt, it is taken for a name."""
        text, lower = token.text, token.text.lower()
        if text == "I" or not text[:1].isupper() or text[1:] != lower[1:]:
            return False
        if not opens_sentence(token):
            return False
        if lower in FUNCTION_WORDS:
            return True
        if not text.isalpha() or (len(text) <= 2 and lower not in _COMMON) or self.is_name(token):
            return False
        stem = singular(lower)
        known = lower in _COMMON or stem in _COMMON or stem in self._seen[0]
        return known or token.pos_ in ("NOUN", "VERB") or bool(_COMMON_ENDING.search(stem))

    def name(self, span: Span, name: str) -> str:
        """The span's name without the capital that only its place gave it, where that is safe."""
        first, *rest = name.split() or [""]
        if not first[:1].isupper() or not first.startswith(span[0].text):
            return name
        # In "Solar Orbiter" and "Bank of Norway" the first word is part of a title.
        if any(word.istitle() and len(word) > 2 for word in rest) or not self.is_common(span[0]):
            return name
        return name if span[0].lower_ in FUNCTION_WORDS else name[0].lower() + name[1:]
