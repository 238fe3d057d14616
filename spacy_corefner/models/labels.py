"""A trained tagger's labels: adding some, and teaching them from texts that mark only those."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import torch
from torch import Tensor, nn

from ..nn.crf import BEGIN, END, INSIDE, OUTSIDE, SINGLE

_PARTS = (BEGIN, INSIDE, END, SINGLE)
# A new tag starts as O with this much less log weight, so it is in no best path until trained.
_HANDICAP = 4.0
# A label that has only the last layer to learn with takes steps this many times as long.
_NEW_LABEL_RATE = 10.0
# The weights that have an entry for each tag, and the axes along which they have them.
_BY_TAG = {"output.weight": (0,), "output.bias": (0,), "crf.transitions": (0, 1)}


def _tags(label: int) -> list[int]:
    return [4 * label + part for part in _PARTS]


def relabel(
    weights: dict[str, Tensor], old: Sequence[str], new: Sequence[str]
) -> dict[str, Tensor]:
    """From a tagger of the `old` labels to one of the `new`. Shared ones keep their weights."""
    rows = [OUTSIDE]
    for label in new:
        rows += _tags(old.index(label)) if label in old else [OUTSIDE] * len(_PARTS)
    index = torch.tensor(rows)
    changed = dict(weights)
    for name, axes in _BY_TAG.items():
        for axis in axes:
            changed[name] = changed[name].cpu().float().index_select(axis, index)
    changed["output.bias"][1:] -= _HANDICAP * (index[1:] == OUTSIDE)
    return changed


def with_fresh_tags(weights: dict[str, Tensor], fresh: dict[str, Tensor]) -> dict[str, Tensor]:
    return weights | {name: fresh[name] for name in _BY_TAG}


def allowed_tags(gold: Tensor, names: Sequence[Sequence[int]], unmarked: Sequence[int]) -> Tensor:
    """From (words, tags) over the reference's labels and one that it lacks, to the tagger's.

    `names` has, for each of the tagger's labels, those of the reference that stand for it. An O
    says nothing against the tagger's `unmarked` labels.
    """
    allowed = torch.zeros(len(gold), 4 * len(names) + 1, dtype=torch.bool)
    allowed[:, OUTSIDE] = gold[:, OUTSIDE]
    for label, own in enumerate(names):
        for name in own:
            allowed[:, _tags(label)] |= gold[:, _tags(name)]
    for label in unmarked:
        allowed[:, _tags(label)] |= gold[:, OUTSIDE, None]
    return allowed | gold[:, -1:]  # only a word with no annotation may have that last label


@contextmanager
def only_labels_learn(
    head: nn.Module, added: Sequence[int], marked: Sequence[int]
) -> Iterator[None]:
    """An optimiser's step within this changes these labels' own weights, and nothing else."""
    rates = torch.zeros_like(head.get_parameter("output.bias"))
    rates[[tag for label in marked for tag in _tags(label)]] = 1.0
    rates[[tag for label in added for tag in _tags(label)]] = _NEW_LABEL_RATE
    by_weight = {
        "output.weight": rates[:, None],
        "output.bias": rates,
        "crf.transitions": torch.maximum(rates[:, None], rates),
    }
    before = {name: head.get_parameter(name).data.clone() for name in by_weight}
    for name, parameter in head.named_parameters():
        if name not in by_weight:
            parameter.grad = None
    yield
    for name, rate in by_weight.items():
        parameter = head.get_parameter(name)
        parameter.data = before[name] + rate * (parameter.data - before[name])
