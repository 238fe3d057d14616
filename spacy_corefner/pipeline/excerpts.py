"""An augmenter that also shows the resolver its long training texts as short ones."""

import random
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from ..errors import CorefnerError
from ..records.clusters import read_clusters, write_clusters
from ..records.docs import MENTIONS, is_partial
from ..text.words import read_words

_SIZES = (15, 30, 60, 120, 240)


@registry.augmenters("spacy_corefner.excerpts.v1")
def create_excerpts(copies: int = 1) -> Callable[[Language, Example], Iterator[Example]]:
    """Each example, and then `copies` times all of it again, cut into runs of sentences."""
    if copies < 0:
        raise CorefnerError(f"the excerpts' copies must not be negative, and are {copies}")
    return partial(_augment, copies=copies)


def _augment(nlp: Language, example: Example, copies: int) -> Iterator[Example]:
    yield example
    doc = example.reference
    # The same cuts each time, so that the encoder's vectors are found in the cache.
    chance = random.Random(doc.text)
    for _ in range(0 if is_partial(doc) else copies):
        cuts, size = [0], chance.choice(_SIZES)
        for before, word in pairwise(read_words(doc)):
            if word.sentence != before.sentence and word.start - cuts[-1] >= size:
                cuts.append(word.start)
                size = chance.choice(_SIZES)
        for start, end in pairwise([*cuts, len(doc)]):
            excerpt = _excerpt(doc, start, end)
            yield Example(nlp.make_doc(excerpt.text), excerpt)


def _excerpt(doc: Doc, start: int, end: int) -> Doc:
    def inside(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
        return [(s - start, e - start) for s, e in spans if start <= s and e <= end]

    excerpt = doc[start:end].as_doc()
    write_clusters(excerpt, [kept for cluster in read_clusters(doc) if (kept := inside(cluster))])
    mentions = inside([(span.start, span.end) for span in doc.spans.get(MENTIONS, ())])
    excerpt.spans[MENTIONS] = [excerpt[s:e] for s, e in mentions]
    return excerpt
