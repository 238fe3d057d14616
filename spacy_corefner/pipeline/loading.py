"""The bundled pipelines."""

from importlib.metadata import version

from spacy.language import Language

from ..bundled import BUNDLED, DEFAULT_ENCODERS, ROBERTA, SMALL
from ..errors import CorefnerError
from .tokenizer import blank_english


def load(name: str = "science", *, backend: str = "auto", encoder: str = "auto") -> Language:
    """An English pipeline on the bundled `science` or `general` weights.

    `backend` is how the encoder runs: `auto`, `int8` or `float32`. `encoder` is `small`, which is
    in the package, `FacebookAI/roberta-base`, or `auto` for the default of those weights.
    """
    if name not in BUNDLED:
        raise CorefnerError(f"there is no bundled pipeline {name!r}, only {' and '.join(BUNDLED)}")
    encoder = DEFAULT_ENCODERS[name] if encoder == "auto" else encoder
    if encoder not in (SMALL, ROBERTA):
        raise CorefnerError(f"encoder must be auto, {SMALL} or {ROBERTA}, not {encoder!r}")
    nlp = blank_english(name=name, version=version("spacy-corefner"))
    for factory in ("coref_resolver", "coref_ner"):
        config = {"pretrained": name, "model": {"encoder": {"name": encoder, "backend": backend}}}
        nlp.add_pipe(factory, config=config)
    nlp.add_pipe("concept_collapser", config={"pretrained": name})
    return nlp
