"""How each word is spelt for the transformer, which reads running prose best."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain, compress, groupby

from ...text.lexicon import FUNCTION_WORDS
from ...text.words import Word

BREAK = "\n"
_LAST_MARKS = frozenset(".!?…\"'")


def spell(words: Sequence[Word]) -> list[str]:
    """Each word after its space. One that follows a heading or a table's row starts with BREAK."""
    sentences = [list(run) for _, run in groupby(words, lambda word: word.sentence)]
    shouted = [_is_shouted(sentence) for sentence in sentences]
    usual: defaultdict[str, Counter[str]] = defaultdict(Counter)
    if any(shouted):
        for word in chain.from_iterable(compress(sentences, [not loud for loud in shouted])):
            usual[word.text.upper()][word.text] += 1
    spelt: list[str] = []
    for sentence, loud in zip(sentences, shouted, strict=True):
        texts = [" " * w.spaced + (_calm(w.text, usual) if loud else w.text) for w in sentence]
        if spelt and spelt[-1][-1] not in _LAST_MARKS:
            texts[0] = BREAK + texts[0]
        spelt += texts
    return spelt


def _is_shouted(sentence: list[Word]) -> bool:
    return "".join(word.text for word in sentence).isupper()


def _calm(text: str, usual: dict[str, Counter[str]]) -> str:
    """A word of a headline in capitals, as the rest of the text spells it or as a title would."""
    if text in usual:
        return usual[text].most_common(1)[0][0]
    if text.lower() in FUNCTION_WORDS and text not in ("I", "US", "WHO"):
        return text.lower()
    return text.title() if len(text) > 3 and text.isalpha() else text
