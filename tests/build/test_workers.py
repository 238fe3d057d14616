import multiprocessing
import sys
from contextlib import closing
from importlib import import_module
from itertools import count

import pytest

from spacy_corefner.build.processes import BATCHES_A_WORKER, map_in_workers
from spacy_corefner.errors import CorefnerError

# A spawned worker has to import its job by name, which pytest's test modules do not allow.
JOBS = """
import os, signal, sys, threading, time
from spacy_corefner.errors import CorefnerError

def make():
    import torch

    def job(batch):
        if batch == "die":
            os.kill(os.getpid(), signal.SIGKILL)
        if batch == "die while sending":
            threading.Thread(target=kill_the_sender, daemon=True).start()
            return bytes(100_000_000)
        return batch, torch.get_num_threads(), os.environ["OMP_NUM_THREADS"]

    return job

def kill_the_sender():
    while sys._current_frames()[threading.main_thread().ident].f_code.co_name != "_send":
        time.sleep(0.0005)
    time.sleep(0.002)
    os.kill(os.getpid(), signal.SIGKILL)

def refuse():
    raise CorefnerError("no such model")
"""


@pytest.fixture
def jobs(tmp_path, monkeypatch):
    (tmp_path / "worker_jobs.py").write_text(JOBS)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("OMP_NUM_THREADS", "4")
    yield import_module("worker_jobs")
    del sys.modules["worker_jobs"]
    assert not multiprocessing.active_children()


def test_an_endless_input_streams_in_order_on_one_thread_each(jobs):
    batches = count()
    with closing(map_in_workers(jobs.make, batches, 2)) as results:
        assert [next(results) for _ in range(50)] == [(n, 1, "1") for n in range(50)]
    assert next(batches) <= 50 + 2 * BATCHES_A_WORKER


@pytest.mark.parametrize(("death", "workers"), [("die", 2), ("die while sending", 1)])
def test_a_dead_worker_is_an_error(jobs, death, workers):
    with pytest.raises(CorefnerError, match="a worker died"):
        list(map_in_workers(jobs.make, [1, death, *range(30)], workers))


def test_a_workers_error_reaches_the_parent(jobs):
    with pytest.raises(CorefnerError, match="no such model"):
        list(map_in_workers(jobs.refuse, range(30), 1))
