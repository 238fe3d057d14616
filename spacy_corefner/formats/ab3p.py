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
    abstracts: list[Abstract] = []
    for line in Asset(assets, "ab3p").file("MED1250_labeled").read_text("latin-1").split("\n"):
        if line.rstrip().isdigit():
            abstracts.append(Abstract(int(line), [], []))
        elif line.startswith(" ") and "|" in line:
            short, long, *_ = line.split("|")
            abstracts[-1].pairs.append((short.strip(), long.strip()))
        elif line.strip() and not line.lstrip().startswith("//"):
            abstracts[-1].lines.append(line.strip())
    return abstracts
