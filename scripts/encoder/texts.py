"""The unlabelled text that the small encoder learns from, dealt into shards of one mixture.

No document of a dev or test set that the project scores on is among it.
"""

import csv
import gzip
import json
import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import chain, count, zip_longest
from pathlib import Path

from spacy_corefner.corpora.assets import Asset
from spacy_corefner.corpora.spacing import natural_text
from spacy_corefner.corpora.splits import CORPORA
from spacy_corefner.text.lexicon import FUNCTION_WORDS

# A document is cut into passages of about so many words: users give it sentences and chapters.
_SIZES = (8, 30, 80, 160, 340)
_SENTENCE_END = re.compile(r"(?<=[a-z)]{2}[.!?])(?=\s+[A-Z\"])|(?=\n\n)")
_LOWER_CASE, _TITLE_CASE = 0.06, 0.02
# These papers of OANC are in CRAFT's dev and test sets too.
_HELD_OUT = ["1471-2164-2-6", "1471-2202-2-5"]


def arxiv_by_field(assets: Path) -> list[str]:
    """Each field in turn, so that the small ones have their share."""
    fields = defaultdict(list)
    for path in sorted((assets / "arxiv").glob("*.jsonl*")):
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf8") as file:
            for number, paper in enumerate(map(json.loads, file)):
                title = f"{paper['title']}\n\n" if number % 2 and "title" in paper else ""
                fields[paper.get("domain")].append(title + paper["abstract"].strip())
    return [text for turn in zip_longest(*fields.values()) for text in turn if text]


def _oanc(assets: Path, *folders: str) -> list[str]:
    for part in ("technical", "written_2"):
        Asset(assets, f"oanc/{part}")
    paths = (sorted((assets / "oanc" / folder).rglob("*.txt"))[:300] for folder in folders)
    kept = (path for path in sorted(chain(*paths)) if path.stem not in _HELD_OUT)
    return [path.read_text("utf8", "replace") for path in kept]


def _rows(pattern: str, assets: Path, delimiter: str) -> Iterator[list[str]]:
    Asset(assets, pattern.partition("/")[0])
    quoting = csv.QUOTE_NONE if delimiter == "\t" else csv.QUOTE_MINIMAL
    for path in sorted(assets.glob(pattern)):
        with path.open(encoding="utf8", newline="") as file:
            yield from list(csv.reader(file, delimiter=delimiter, quoting=quoting))[1:]


def _texts(corpus: str, split: str) -> Callable[[Path], list[str]]:
    return lambda assets: [record.text for record in CORPORA[corpus](assets, True)[split]]


# Each source's words in a shard, whether its documents are cut into passages, and its documents.
_SOURCES: dict[str, tuple[int, bool, Callable[[Path], list[str]]]] = {
    "arxiv": (27000, False, arxiv_by_field),
    "oanc's papers": (11000, True, lambda a: _oanc(a, "technical/biomed", "technical/plos")),
    "oanc's prose": (
        9000,
        True,
        lambda a: _oanc(a, "technical/911report", "technical/government/Media", "written_2"),
    ),
    "wikinews": (
        4000,
        True,
        lambda a: [f"{r[2]}\n\n{r[3]}" for r in _rows("wikinews/data/*.csv", a, ",")],
    ),
    "wikisplit": (
        6000,
        False,
        lambda a: [natural_text([r[0].split()])[0] for r in _rows("wikisplit/*.tsv", a, "\t")],
    ),
    "gap": (2600, False, lambda a: [r[1] for r in _rows("gap/gap-development.tsv", a, "\t")]),
    "ewt": (3200, True, _texts("ewt", "train")),
    "gum": (1400, True, _texts("gum", "train-commercial")),
    "litbank": (3000, True, _texts("litbank", "train")),
}


def shards(assets: Path) -> Iterator[list[str]]:
    """Without end, and the same on every run. A source that runs out starts again, cut anew."""
    streams = {name: _passages(name, assets) for name in _SOURCES}
    chance = random.Random(0)
    while True:
        shard = []
        for name, (room, _, _) in _SOURCES.items():
            while room > 0:
                shard.append(_recased(next(streams[name]), chance.random()))
                room -= len(shard[-1].split())
        yield shard


def _passages(name: str, assets: Path) -> Iterator[str]:
    _, cut, read = _SOURCES[name]
    if not (documents := read(assets)):
        raise SystemExit(f"{assets}: found no text of {name}; assets/README.md says where it goes")
    for turn in count():
        chance = random.Random(f"{name} {turn}")
        passages = [p for text in documents for p in _cut(text, chance)] if cut else documents
        yield from passages if name == "arxiv" else chance.sample(passages, len(passages))


def _cut(text: str, chance: random.Random) -> Iterator[str]:
    paragraphs = (" ".join(paragraph.split()) for paragraph in re.split(r"\n\s*\n", text))
    passage, size = "", chance.choice(_SIZES)
    for sentence in _SENTENCE_END.split("\n\n".join(filter(None, paragraphs))):
        passage += sentence
        if len(passage.split()) >= size:
            yield passage.strip()
            passage, size = "", chance.choice(_SIZES)
    if passage.strip():
        yield passage.strip()


def _recased(text: str, draw: float) -> str:
    def titled(word: re.Match[str]) -> str:
        return word[0] if word[0] in FUNCTION_WORDS else word[0].title()

    if draw < _LOWER_CASE:
        return text.lower()
    return re.sub(r"(?<![\\'’])\b[a-z]+\b", titled, text) if draw > 1 - _TITLE_CASE else text
