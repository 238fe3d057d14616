"""Ab3P's corpus: MEDLINE records, each with the abbreviations that it defines."""

from pathlib import Path
from typing import NamedTuple

from .assets import Asset


class Abstract(NamedTuple):
    pmid: int
    lines: list[str]
    pairs: list[tuple[str, str]]  # short form, long form

    @property
    def text(self) -> str:
        return "\n\n".join(self.lines)


def read_ab3p(assets: Path) -> list[Abstract]:
    abstracts: dict[int, Abstract] = {}
    for line in Asset(assets, "ab3p").file("MED1250_labeled").read_text("latin-1").split("\n"):
        if line.rstrip().isdigit():
            # Two records come in two parts, each under the PMID.
            abstract = abstracts.setdefault(int(line), Abstract(int(line), [], []))
        elif line.startswith(" ") and "|" in line:
            short, long, *_ = line.split("|")
            abstract.pairs.append((short.strip(), long.strip()))
        elif line.strip() and not line.lstrip().startswith("//"):
            abstract.lines.append(line.strip())
    return list(abstracts.values())
