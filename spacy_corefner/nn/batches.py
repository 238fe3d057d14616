"""Several texts as one padded batch. In the shapes here and in the heads, `texts` comes first."""

from collections.abc import Sequence
from typing import Any, TypeVar

import torch
from torch import Tensor

Piece = TypeVar("Piece")


def pad(rows: Sequence[Tensor]) -> Tensor:
    if len(rows) == 1:
        return rows[0][None]
    return torch.nn.utils.rnn.pad_sequence(list(rows), batch_first=True)


def collate(pieces: Sequence[Piece], device: torch.device) -> Piece:
    """Named tuples of tensors and numbers as one, with one move to the device a field."""
    first: Any = pieces[0]
    found: Any
    if isinstance(first, tuple):
        found = type(first)(*(collate(field, device) for field in zip(*pieces, strict=True)))
    elif isinstance(first, Tensor):
        found = pad(pieces).to(device)  # type: ignore[arg-type]
    else:
        found = torch.tensor(pieces, device=device)[:, None]
    return found


def unpadded(lengths: Sequence[int], device: torch.device) -> Tensor:
    """(texts, the longest): true where there is no padding."""
    return torch.arange(max(lengths), device=device) < torch.tensor(lengths, device=device)[:, None]


def take(values: Tensor, index: Tensor) -> Tensor:
    """Each text's rows at its own places: (texts, n, ...) by (texts, ...)."""
    places = index
    if len(index) > 1:
        firsts = torch.arange(len(index), device=index.device) * values.shape[1]
        places = index.flatten(1) + firsts[:, None]
    rows = values.flatten(0, 1).index_select(0, places.flatten())
    return rows.view(index.shape + values.shape[2:])
