"""Make docs/map.png: the report on a seeded sample of one field's abstracts. It needs Chromium.

The abstracts are JSON Lines with a `domain` on each, and must be free to show, as arXiv's are.
"""

import argparse
import gzip
import json
import random
import shutil
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import sync_playwright

from spacy_corefner import Graph


def sample(path: Path, field: str, count: int) -> list[dict]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf8") as lines:
        records = [record for record in map(json.loads, lines) if record["domain"] == field]
    return random.Random(0).sample(records, min(count, len(records)))


def photograph(report: Path, output: Path) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 680})
        page.goto(report.absolute().as_uri())
        picture = Image.open(BytesIO(page.screenshot()))
    # A palette makes the file a third of the size.
    picture.quantize(256, Image.Quantize.FASTOCTREE).save(output, optimize=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("abstracts", type=Path)
    parser.add_argument("--field", default="Astrophysics")
    parser.add_argument("--count", type=int, default=600)
    parser.add_argument("--graph", type=Path, help="keep the graph here, or use this one")
    parser.add_argument("-o", "--output", type=Path, default=Path("docs/map.png"))
    args = parser.parse_args()
    with TemporaryDirectory() as folder:
        path = args.graph or Path(folder) / f"{args.field}.duckdb"
        graph = Graph.build(path, sample(args.abstracts, args.field, args.count), verbose=True)
        photograph(graph.report(Path(folder) / "report.html"), args.output)


if __name__ == "__main__":
    main()
