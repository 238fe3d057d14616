"""How many threads a model may use."""

import multiprocessing
from collections.abc import Iterator
from contextlib import contextmanager

import torch


def available_threads() -> int:
    """Torch's setting, or one in a worker process.

    Workers have the cores between them already, and OpenMP hangs in a forked child whose parent
    has used its threads.
    """
    return 1 if multiprocessing.parent_process() else torch.get_num_threads()


@contextmanager
def within_share() -> Iterator[None]:
    """Keep all of torch's work to `available_threads`."""
    with torch_threads(available_threads()):
        yield


@contextmanager
def torch_threads(count: int) -> Iterator[None]:
    before = torch.get_num_threads()
    if before == count:  # Setting it, even to the same, empties torch's cache of kernels.
        yield
        return
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)
