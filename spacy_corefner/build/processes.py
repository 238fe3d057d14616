"""One job over a stream of batches, in several processes of one thread each.

Each worker has a pipe of its own, so one that dies is an end of file and cannot block another,
and a worker whose parent has died ends too. The pools of `concurrent.futures` and loky share one
pipe, and wait for ever on a worker that is killed while it sends its result.
"""

import multiprocessing
import os
import pickle
import signal
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from math import ceil
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from queue import SimpleQueue
from typing import Any, TypeVar

from ..errors import CorefnerError

Batch = TypeVar("Batch")
Result = TypeVar("Result")

# Enough for the workers to stay busy behind one slow batch.
BATCHES_A_WORKER = 4

_SAVE_IT = "give a saved pipeline whose components are installed, or run it in this process"
_ONE_THREAD = {
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "BLIS_NUM_THREADS": "1",
    "RAYON_NUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
}


def usable_cores() -> int:
    """The cores that this process may run on, within a container's quota if there is one."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with suppress(OSError, ValueError):
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
        return min(cores or 1, ceil(int(quota) / int(period)))
    return cores or 1


def map_in_workers(
    make_job: Callable[[], Callable[[Batch], Result]], batches: Iterable[Batch], workers: int
) -> Generator[Result, None, None]:
    """Yield each batch's result, in order. Every worker calls `make_job`, which pickles, once."""
    maker = pickled(make_job)
    idle: SimpleQueue[tuple[BaseProcess, Connection]] = SimpleQueue()

    def ask(batch: Batch) -> Result:
        process, pipe = worker = idle.get()
        try:
            pipe.send(batch)
            reply = pipe.recv()
        except (EOFError, OSError):
            process.join(5)
            raise CorefnerError(
                f"a worker died (exit status {process.exitcode}); "
                "if memory ran out, use fewer --workers"
            ) from None
        finally:
            idle.put(worker)
        if isinstance(reply, Exception):
            raise reply
        return reply

    # Spawned, because the thread pools of torch and DuckDB do not survive a fork.
    context = multiprocessing.get_context("spawn")
    processes: list[BaseProcess] = []
    with ExitStack() as stack:
        threads = ThreadPoolExecutor(workers)
        try:
            for _ in range(workers):
                ours, theirs = context.Pipe()
                process = context.Process(target=_serve, args=(maker, theirs), daemon=True)
                stack.enter_context(closing(ours))
                with closing(theirs), _ctrl_c_ignored():
                    process.start()
                    processes.append(process)
                idle.put((process, ours))
            pending: deque[Future[Result]] = deque()
            for batch in batches:
                pending.append(threads.submit(ask, batch))
                if len(pending) >= BATCHES_A_WORKER * workers:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            for each in processes:
                each.kill()
            threads.shutdown(cancel_futures=True)
            for each in processes:
                each.join()


def pickled(make_job: Callable[[], Any]) -> bytes:
    """What a user's pipeline holds may not pickle here, or not unpickle there."""
    try:
        return pickle.dumps(make_job)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise CorefnerError(f"cannot send the model to workers: {error}; {_SAVE_IT}") from error


def unpickled(maker: bytes) -> Any:
    try:
        return pickle.loads(maker)
    except (AttributeError, ImportError, LookupError, ValueError) as error:
        raise CorefnerError(f"a worker cannot load the model: {error}; {_SAVE_IT}") from error


@contextmanager
def _ctrl_c_ignored() -> Iterator[None]:
    """A process that starts here inherits this, and so leaves Ctrl-C to its parent."""
    with ExitStack() as stack:
        with suppress(ValueError):  # Only the main thread may set a handler.
            before = signal.signal(signal.SIGINT, signal.SIG_IGN)
            stack.callback(signal.signal, signal.SIGINT, before)
        yield


def _serve(maker: bytes, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ.update(_ONE_THREAD)
    import torch

    torch.set_num_threads(1)
    job = None
    with suppress(EOFError, ConnectionError):
        while True:
            batch = pipe.recv()
            try:
                job = job or unpickled(maker)()
                reply = job(batch)
            except (CorefnerError, OSError) as error:
                reply = error
            pipe.send(reply)
