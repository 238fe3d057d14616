"""Which texts go through a model together."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

import torch

Item = TypeVar("Item")

# The most words or pieces in a batch, with its padding. On the CPU a batch is no faster, and it
# would change its members' last digits.
BATCH_WORDS = {"cpu": 0, "gpu": 16_384}


def batch_words(device: torch.device) -> int:
    return BATCH_WORDS["cpu" if device.type == "cpu" else "gpu"]


def in_batches(
    items: Iterable[Item], length: Callable[[Item], int], device: torch.device
) -> Iterator[list[Item]]:
    """Of like lengths, or else one by one and in their order."""
    room = batch_words(device)
    batch: list[Item] = []
    for item in sorted(items, key=length) if room else items:
        if batch and (len(batch) + 1) * length(item) > room:
            yield batch
            batch = []
        batch.append(item)
    if batch:
        yield batch
