"""spaCy's tokenizer, made to cut a text with tags or labels where it would cut the clean text."""

from collections.abc import Callable, Iterator
from itertools import pairwise

import spacy
from spacy.language import Language, create_tokenizer
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc

from ..text.noise import Quiet, hide_noise

_RULES = ("rules", "prefix_search", "suffix_search", "infix_finditer", "token_match", "url_match")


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
        return QuietTokenizer(nlp.vocab, **{name: getattr(stock, name) for name in _RULES})

    return create
