"""Count the background frequencies that terms are ranked against. No model runs.

Research abstracts and other prose each have half of the weight, so that neither a physicist's
terms nor a doctor's are all common, or all rare. Prose is cut into passages as long as abstracts.
Set phrases, such as "quality of life", come from the same texts and from WordNet.
"""

import argparse
import csv
import gzip
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from thesauri import read_wordnet

from spacy_corefner.terms.background import RATES, SET_PHRASES
from spacy_corefner.terms.words import CLOSED, word_key
from spacy_corefner.text.lexicon import PREPOSITIONS

PASSAGE = 150  # words
LONGEST = 4
FEWEST = 4  # passages
FEWEST_HYPHENATED = 2
_HYPHENATED = re.compile(
    rf"(?<![\w-])[a-z]{{3,}}-(?:{'|'.join(PREPOSITIONS)})-(?:the-)?[a-z]{{3,}}(?![\w-])"
)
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


def set_phrases(passages: Iterable[str], nouns: list[str]) -> list[str]:
    """Those that are hyphenated in several passages, or are nouns in the dictionary."""
    found = Counter(each for text in passages for each in set(_HYPHENATED.findall(text.lower())))
    phrases = [phrase for phrase, n in found.items() if n >= FEWEST_HYPHENATED]
    phrases += filter(_HYPHENATED.fullmatch, (noun.replace(" ", "-") for noun in nouns))
    keys = (list(map(word_key, phrase.split("-"))) for phrase in phrases)
    return sorted({"-".join(key) for key in keys if CLOSED.isdisjoint((key[0], key[-1]))})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument(
        "assets", type=Path, help="the folder with arxiv, oanc, wikinews and wordnet"
    )
    assets = parser.parse_args().assets
    (first, n), (second, m) = count(abstracts(assets)), count(prose(assets))
    rates = {
        key: round((first[key] / n + second[key] / m) * 1e6 / 2)
        for key, passages in (first + second).items()
        if passages >= FEWEST
    }
    lines = "".join(f"{key}\t{rate}\n" for key, rate in sorted(rates.items()))
    RATES.write_bytes(gzip.compress(lines.encode(), mtime=0))
    nouns = [name for entry in read_wordnet(assets) for name in entry.names]
    phrases = set_phrases(chain(abstracts(assets), prose(assets)), nouns)
    SET_PHRASES.write_text("".join(f"{key}\n" for key in phrases), "utf8")
    print(f"{RATES.name}: {len(rates):,} phrases of {n:,} abstracts and {m:,} passages")


if __name__ == "__main__":
    main()
