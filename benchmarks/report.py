"""What a graph's report costs to write, to open and to use. It needs Chromium.

    python benchmarks/report.py full.duckdb

The times are CPU seconds, so a busy machine changes them little. Each is set against the time that
the same browser takes just to parse the page's data.
"""

import argparse
import shutil
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import describe_machine, print_table
from playwright.sync_api import Page, sync_playwright

from spacy_corefner import Graph

PARSE = "void JSON.parse(document.getElementById('data').textContent)"
PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def browse(page: Page, report: Path, term: str, slip: str) -> dict[str, float]:
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def spent() -> float:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(each["value"] for each in metrics if each["name"] == "TaskDuration")

    def cost(action: Callable[[], object]) -> float:
        before = spent()
        action()
        page.evaluate(PAINTED)
        return spent() - before

    addresses = {
        "open the page": "",
        "the commonest term": f"#term={term}",
        "trends": "#view=trends",
        "the cross-table": "#view=table",
        "the first search, misspelt": f"#q={slip}",
        "the map": "#view=",
    }
    times = {k: cost(partial(page.goto, report.as_uri() + v)) for k, v in addresses.items()}
    return {**times, "parse the data": cost(partial(page.evaluate, PARSE))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("graph", type=Path)
    graph = Graph(parser.parse_args().graph)
    terms = graph.terms(top=1000)
    term, name = terms["id"][terms["documents"].idxmax()], terms["name"][0]
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        start = time.process_time()
        report = graph.report(Path(folder) / "report.html")
        times = {"write the page": time.process_time() - start}
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(0)
        times |= browse(page, report, term, name[:2] + name[1:])
        print(f"{describe_machine()}; the page has {report.stat().st_size / 1e6:.1f} MB")
        print(page.text_content("#totals"), page.text_content("#left-out"), "", sep="\n")
    peer = times["parse the data"]
    rows = [[what, f"{seconds:.2f}", f"{seconds / peer:.1f}"] for what, seconds in times.items()]
    print_table(["step", "CPU seconds", "over parsing's"], rows)


if __name__ == "__main__":
    main()
