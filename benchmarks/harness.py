"""What the benchmarks share: their texts, and a fresh process for each measurement."""

import gzip
import importlib
import inspect
import json
import os
import pickle
import platform
import resource
import subprocess
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from itertools import islice
from pathlib import Path
from typing import Any

_POOLS = ("OMP", "MKL", "OPENBLAS", "RAYON")
_VECTOR_FLAGS = {
    **{"avx2": "AVX2", "avx512f": "AVX-512", "avx_vnni": "AVX-VNNI", "avx512_vnni": "AVX-512 VNNI"},
    **{"amx_int8": "AMX", "asimd": "NEON", "asimddp": "NEON dot products"},
}


def read_abstracts(path: Path, count: int) -> list[str]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf8") as lines:
        records = map(json.loads, islice(lines, count))
        return [record.get("abstract") or record["text"] for record in records]


def count_words(texts: list[str]) -> int:
    return sum(len(text.split()) for text in texts)


def in_fresh_process(
    threads: int, function: Callable[..., Any], *args: Any, python: str = sys.executable
) -> Any:
    """So that load time and peak memory are this measurement's alone.

    It is no `multiprocessing` worker, since the encoder keeps to one thread in those.
    """
    pools = dict.fromkeys([f"{name}_NUM_THREADS" for name in _POOLS], str(threads))
    call = pickle.dumps((Path(inspect.getfile(function)).stem, function.__name__, args))
    command = [python, __file__]
    return pickle.loads(subprocess.check_output(command, input=call, env=os.environ | pools))


def peak_megabytes() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1e6 if sys.platform == "darwin" else 1e3)


def print_table(header: list[str], rows: list[list[str]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(row)} |", flush=True)
    print()


def describe_machine() -> str:
    info = Path("/proc/cpuinfo")
    if not info.is_file():
        return f"{platform.processor()}, {os.cpu_count()} cores"
    lines = info.read_text().splitlines()
    name = next((line.split(": ")[1] for line in lines if "model name" in line), platform.machine())
    flags = {
        flag for line in lines if line.startswith(("flags", "Features")) for flag in line.split()
    }
    vector = [name for flag, name in _VECTOR_FLAGS.items() if flag in flags]
    return f"{name}, {os.cpu_count()} cores, with {', '.join(vector) or 'no wide vectors'}"


if __name__ == "__main__":
    module, name, arguments = pickle.load(sys.stdin.buffer)
    with redirect_stdout(sys.stderr):
        result = getattr(importlib.import_module(module), name)(*arguments)
    pickle.dump(result, sys.stdout.buffer)
