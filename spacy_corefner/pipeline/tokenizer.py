"""spaCy's tokenizer, made to cut a text with tags or labels where it would cut the clean text."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

import spacy
from spacy.language import Language, create_tokenizer
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc
from spacy.util import compile_infix_regex, compile_prefix_regex, compile_suffix_regex

from ..text.noise import Quiet, hide_noise

# A long row of marks is one token. Taking them off one by one costs the square of their number.
_LONG_ROW = r"[\W_]{20,}"
_SUFFIXES = [
    rf"(?<![\W_]){_LONG_ROW}",
    r"(?<=[^.]{2})\.",  # CsA. and $x$., but not U.S.
    r"(?<=^[^.])\.",
    r"(?<=[A-Za-z]{2})(?<!Cl|Br|OH|CN|SH|HS)-",  # UK- and US-based, but not an anion's charge
]
_INFIXES = [
    r"(?<=[\w)]);(?=[A-Za-z])",
    r"(?:(?<=\d{4})|(?<=[A-Z]{2})|(?<=[)\]$]))\.(?=[A-Z][a-z]|[AI]$)",  # 2021.A total of
]


class QuietTokenizer(Tokenizer):
    """The stock rules leave `cells.</p><p` as one token, and no entity can end inside it."""

    def __call__(self, text: str) -> Doc:
        quiet = hide_noise(text)
        if quiet is None:
            return super().__call__(text)
        words: list[str] = []
        spaces: list[bool] = []
        edges = [0, *self._edges(quiet), len(text)]
        for i, (start, end) in enumerate(pairwise(edges)):
            if i % 2:
                words.append(text[start:end])
                spaces.append(False)
                continue
            if words and text.startswith(" ", start, end):
                spaces[-1] = True
                start += 1
            for token in super().__call__(text[start:end]) if start < end else ():
                words.append(token.text)
                spaces.append(bool(token.whitespace_))
        return Doc(self.vocab, words=words, spaces=spaces)

    def _edges(self, quiet: Quiet) -> Iterator[int]:
        """The start and the end of each of the clean text's words, in the text as it is."""
        origins = quiet.origins()
        mark_ends = {mark.start: mark.end for mark in quiet.marks}
        end = 0
        for token in super().__call__("".join(quiet.characters)):
            first, last = origins[token.idx], origins[token.idx + len(token) - 1]
            if first >= end and not token.is_space:
                end = mark_ends.get(last, last + 1)
                yield from (first, end)


@spacy.registry.tokenizers("spacy_corefner.Tokenizer.v1")
def create_quiet_tokenizer() -> Callable[[Language], Tokenizer]:
    def create(nlp: Language) -> Tokenizer:
        stock = create_tokenizer()(nlp)
        defaults: Any = nlp.Defaults
        suffixes = [rf"(?<!\.){rule}" if rule == r"\.\.+" else rule for rule in defaults.suffixes]
        # A letter's full stop may be the sentence's. Only a model can tell, so it is a token.
        rules = {
            text: rule for text, rule in stock.rules.items() if not re.fullmatch(r"\w\.", text)
        }
        return QuietTokenizer(
            nlp.vocab,
            rules=rules,
            prefix_search=compile_prefix_regex([_LONG_ROW, *defaults.prefixes]).search,
            suffix_search=compile_suffix_regex([*_SUFFIXES, *suffixes]).search,
            infix_finditer=compile_infix_regex([*defaults.infixes, *_INFIXES]).finditer,
            token_match=stock.token_match,
            url_match=stock.url_match,
        )

    return create


def blank_english(**meta: str) -> Language:
    tokenizer = {"@tokenizers": "spacy_corefner.Tokenizer.v1"}
    return spacy.blank("en", config={"nlp": {"tokenizer": tokenizer}}, meta=meta)
