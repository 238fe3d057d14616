"""The tagger's second pass: the places that spell one of the first pass's entities vote on it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import torch
from torch import Tensor

Words = tuple[int, int]  # the end exclusive


def find_repeats(spellings: list[int], entities: Iterable[Words]) -> Iterator[list[Words]]:
    """The places of each entity's words, where there are several. Longer entities choose first,
    so the "China" of "Bank of China" has no say on the country."""
    names = dict.fromkeys(tuple(spellings[start:end]) for start, end in entities)
    lengths = defaultdict(set)
    for name in names:
        lengths[name[0]].add(len(name))
    places = defaultdict(list)
    for start, spelling in enumerate(spellings):
        for length in lengths.get(spelling, ()):
            name = tuple(spellings[start : start + length])
            if len(name) == length and name in names:
                places[name].append((start, start + length))
    taken = bytearray(len(spellings))
    for name in sorted(names, key=len, reverse=True):
        free = []
        for start, end in places[name]:
            if not any(taken[start:end]):
                taken[start:end] = b"\1" * len(name)
                free.append((start, end))
        if len(free) > 1:
            yield free


def vote(emissions: Tensor, repeats: list[list[Words]], weight: float) -> Tensor:
    """Move each word's emissions by `weight` towards their mean over its entity's places."""
    words: list[int] = []
    firsts: list[int] = []
    for places in repeats:
        for start, end in places:
            words += range(start, end)
            firsts += range(*places[0])
    at, group = (torch.tensor(index, device=emissions.device) for index in (words, firsts))
    own = emissions[at]
    sums = torch.zeros_like(emissions).index_add(0, group, own)
    return emissions.index_copy(
        0, at, own.lerp(sums[group] / group.bincount()[group, None], weight)
    )
