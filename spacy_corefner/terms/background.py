"""What English and science at large show of a phrase. scripts/background.py counts it."""

import gzip
from functools import cache
from pathlib import Path

# Each line has a key, and in how many of a million passages it stands.
RATES = Path(__file__).with_name("background.tsv.gz")
# The keys of phrases with a preposition that writers also hyphenate: "quality-of-life".
SET_PHRASES = Path(__file__).with_name("set_phrases.txt")
# A phrase that the background lacks is taken to be this common.
_RARE = 30


def rate(key: str) -> int:
    return _rates().get(key, _RARE)


def is_known(key: str) -> bool:
    return key in _rates()


@cache
def set_phrases() -> frozenset[str]:
    return frozenset(SET_PHRASES.read_text("utf8").splitlines())


@cache
def _rates() -> dict[str, int]:
    lines = gzip.decompress(RATES.read_bytes()).decode().splitlines()
    return {key: int(rate) for key, _, rate in (line.partition("\t") for line in lines)}
