"""The bundled pipelines."""

from importlib.metadata import version

import spacy
from spacy.language import Language

from ..bundled import BUNDLED
from ..errors import CorefnerError


def load(name: str = "science", *, backend: str = "auto") -> Language:
    """An English pipeline on the bundled `science` or `general` weights.

    `backend` is how the encoder runs: `auto`, `int8` or `float32`.
    """
    if name not in BUNDLED:
        raise CorefnerError(f"there is no bundled pipeline {name!r}, only {' and '.join(BUNDLED)}")
    nlp = spacy.blank(
        "en",
        config={"nlp": {"tokenizer": {"@tokenizers": "spacy_corefner.Tokenizer.v1"}}},
        meta={"name": name, "version": version("spacy-corefner")},
    )
    for factory in ("coref_resolver", "coref_ner"):
        config = {"pretrained": name, "model": {"encoder": {"backend": backend}}}
        nlp.add_pipe(factory, config=config)
    nlp.add_pipe("concept_collapser", config={"pretrained": name})
    return nlp
