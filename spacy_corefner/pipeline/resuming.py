"""Going on from a pipeline that is already trained."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from ..bundled import BUNDLED
from ..errors import CorefnerError


def trained_pipe(start_from: str, factory: str, name: str) -> Any:
    """That pipeline's component of this factory: the one of this name, if it has several."""
    if not (Path(start_from, "config.cfg").is_file() or spacy.util.is_package(start_from)):
        raise CorefnerError(
            f"start_from = {start_from!r} is neither a trained pipeline nor bundled weights "
            f"({', '.join(BUNDLED)})"
        )
    nlp = spacy.load(start_from)
    pipes = {n: pipe for n, pipe in nlp.components if nlp.get_pipe_meta(n).factory == factory}
    if not pipes:
        raise CorefnerError(f"start_from = {start_from!r} has no {factory}")
    return pipes.get(name, next(iter(pipes.values())))


@spacy.registry.callbacks("spacy_corefner.resumable.v1")
def create_resumable() -> Callable[[Language], Language]:
    """For `before_init`. Only `spacy train` can make an optimiser that has a `${variable}`."""
    return spell_out_optimizer


def spell_out_optimizer(nlp: Language) -> Language:
    nlp.config["training"]["optimizer"] = nlp.config.interpolate()["training"]["optimizer"]
    return nlp
