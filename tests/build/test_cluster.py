"""`--scheduler` and `--workers` give the graph of one process."""

import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from spacy_corefner.graph.update import write

METALS = ("zinc", "tin", "iron")
PAPERS = [{"text": f"Paper {i} is on {METALS[i % 3]}."} for i in range(160)]


def test_a_cluster_that_loses_a_worker_gives_the_same_graph(desk, ruler, monkeypatch, tmp_path):
    distributed = pytest.importorskip("distributed")
    desk.build(PAPERS, model=ruler(*METALS), graph="fresh")
    loopback = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": str(tmp_path)}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as dask:
        nanny, add_concepts, batches = dask.workers[0], write.add_concepts, []
        victim = nanny.pid

        def kill_midway(*args):
            batches.append(add_concepts(*args))
            if len(batches) == 3:
                os.kill(victim, signal.SIGKILL)

        monkeypatch.setattr(write, "add_concepts", kill_midway)
        assert desk.build(PAPERS, "--scheduler", dask.scheduler_address, model="ruler") == 0
        assert nanny.pid != victim
    assert desk.content() == desk.content("fresh")


def test_an_absent_scheduler_is_an_error(desk, capsys):
    pytest.importorskip("distributed")
    from dask import config

    with socket.socket() as unheard, config.set({"distributed.comm.timeouts.connect": "200ms"}):
        unheard.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unheard.getsockname()[1]}"
        assert desk.build(PAPERS, "--scheduler", address) == 1
    assert f"{address}: cannot reach a Dask scheduler" in capsys.readouterr().err
    assert not Path("g.duckdb").exists()


SCHEDULER = """
import asyncio, sys
sys.modules["spacy_corefner"] = None  # so that it cannot be imported
from distributed import Scheduler

async def serve():
    async with Scheduler(host="127.0.0.1", port=0, dashboard_address="127.0.0.1:0") as scheduler:
        print(scheduler.address, flush=True)
        await asyncio.to_thread(sys.stdin.read)

asyncio.run(serve())
"""


def test_the_scheduler_does_not_need_the_package(desk, ruler):
    pytest.importorskip("distributed")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", SCHEDULER], **pipes) as scheduler:
        address = scheduler.stdout.readline().strip()
        command = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--no-nanny"]
        loopback = ["--host=127.0.0.1", "--dashboard-address=127.0.0.1:0", "--no-dashboard"]
        with subprocess.Popen([*command, *loopback, "--local-directory=."]) as worker:
            try:
                assert desk.build(PAPERS[:9], "--scheduler", address, model=ruler(*METALS)) == 0
            finally:
                worker.kill()
    assert desk.groups() == [["iron"], ["tin"], ["zinc"]]


def test_workers_give_the_same_graph(desk, ruler):
    desk.build(PAPERS, model=ruler(*METALS), graph="fresh")
    assert desk.build(PAPERS, "--workers", "1", model="ruler") == 0
    assert desk.content() == desk.content("fresh")
