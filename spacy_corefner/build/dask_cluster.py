"""One job over a stream of batches, on a Dask cluster.

The scheduler gives the batches of a worker that dies to another, so no result is lost or doubled.
"""

import pickle
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from functools import partial
from typing import Any
from uuid import uuid4

from ..errors import CorefnerError
from .processes import BATCHES_A_WORKER, Batch, Result, pickled, unpickled

_BATCHES_BETWEEN_COUNTS = 50

# On a worker: the job of the latest run, which its threads take turns at.
_jobs: dict[str, Callable[[Any], Any]] = {}
_turn = threading.Lock()


def map_on_cluster(
    make_job: Callable[[], Callable[[Batch], Result]],
    batches: Iterable[Batch],
    address: str,
    tell: Callable[[str], None],
) -> Generator[Result, None, None]:
    """Yield each batch's result, in order. Every worker process calls `make_job` once."""
    try:
        from distributed import Client, KilledWorker
        from distributed.client import FutureCancelledError
    except ImportError:
        raise CorefnerError(
            "--scheduler needs Dask: install spacy-corefner's `dask` extra, "
            "or run `pip install distributed`"
        ) from None
    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CorefnerError(f"{address}: cannot reach a Dask scheduler here: {error}") from error

    # The scheduler unpickles each task, and need not have this package. So it is sent only bytes,
    # and this function, which is local and therefore travels as code.
    def call(task: bytes, maker: bytes) -> bytes:
        return pickle.dumps(pickle.loads(task)(maker))

    run, pending = uuid4().hex, deque[Any]()
    try:
        maker = client.submit(bytes, pickled(make_job), key=f"corefner-{run}")
        if not client.nthreads():
            tell(f"{address}: the cluster has no workers yet; waiting for one")
        for number, batch in enumerate(batches):
            if number % _BATCHES_BETWEEN_COUNTS == 0:
                ahead = BATCHES_A_WORKER * max(2, len(client.nthreads()))
            task = pickle.dumps(partial(_work, run, batch))
            pending.append(client.submit(call, task, maker, key=f"corefner-{uuid4()}"))
            while len(pending) >= ahead:
                yield _outcome(pending.popleft().result())
        while pending:
            yield _outcome(pending.popleft().result())
    except KilledWorker as error:
        raise CorefnerError(
            f"{address}: one batch killed several workers; if memory ran out, give them more"
        ) from error
    except (FutureCancelledError, ConnectionError, TimeoutError) as error:
        raise CorefnerError(
            f"{address}: lost the scheduler; run the same command to go on"
        ) from error
    except ImportError as error:
        raise CorefnerError(f"{address}: a worker lacks a package: {error}") from error
    finally:
        with suppress(OSError):
            client.close()


def _outcome(data: bytes) -> Any:
    reply = pickle.loads(data)
    if isinstance(reply, Exception):
        raise reply
    return reply


def _work(run: str, batch: Any, maker: bytes) -> Any:
    with _turn:
        try:
            if run not in _jobs:
                _jobs.clear()
                _jobs[run] = unpickled(maker)()
            return _jobs[run](batch)
        except (CorefnerError, OSError) as error:
            return CorefnerError(f"on a worker: {error}")
