"""Count the background frequencies that terms are ranked against. No model runs.

Research abstracts and other prose each have half of the weight, so that neither a physicist's
terms nor a doctor's are all common, or all rare. Prose is cut into passages as long as abstracts.
"""

import argparse
import csv
import gzip
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy_corefner.terms.ranking import BACKGROUND
from spacy_corefner.terms.words import CLOSED, word_key

PASSAGE = 150  # words
LONGEST = 4
FEWEST = 4  # passages
_PIECE = re.compile(r"[^\W_]+|[^\w\s-]")


def abstracts(assets: Path) -> Iterator[str]:
    with gzip.open(assets / "arxiv" / "abstracts.jsonl.gz", "rt", encoding="utf8") as file:
        yield from (json.loads(line)["abstract"] for line in file)


def prose(assets: Path) -> Iterator[str]:
    texts = [p.read_text("utf8", "replace") for p in sorted((assets / "oanc").rglob("*.txt"))]
    for path in sorted((assets / "wikinews").rglob("*.csv")):
        with path.open(encoding="utf8", newline="") as file:
            texts += (row["text"] for row in csv.DictReader(file))
    if not texts:
        raise SystemExit(f"{assets}: unpack oanc and wikinews here")
    for words in map(str.split, texts):
        yield from (" ".join(words[i : i + PASSAGE]) for i in range(0, len(words), PASSAGE))


def count(passages: Iterable[str]) -> tuple[Counter[str], int]:
    counts, total = Counter[str](), 0
    for passage in passages:
        found: set[str] = set()
        ending: list[str] = []
        for piece in _PIECE.findall(passage):
            if piece.isalnum() and piece.lower() not in CLOSED:
                key = word_key(piece)
                ending = [key, *(before + key for before in ending[: LONGEST - 1])]
                found.update(ending)
            else:
                ending = []
        counts.update(found)
        total += 1
    return counts, total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("assets", type=Path, help="the folder with arxiv, oanc and wikinews")
    assets = parser.parse_args().assets
    (first, n), (second, m) = count(abstracts(assets)), count(prose(assets))
    rates = {
        key: round((first[key] / n + second[key] / m) * 1e6 / 2)
        for key, passages in (first + second).items()
        if passages >= FEWEST
    }
    lines = "".join(f"{key}\t{rate}\n" for key, rate in sorted(rates.items()))
    BACKGROUND.write_bytes(gzip.compress(lines.encode(), mtime=0))
    print(f"{BACKGROUND.name}: {len(rates):,} phrases of {n:,} abstracts and {m:,} passages")


if __name__ == "__main__":
    main()
