"""Time and memory of reading each format, with N records and with ten times as many.

python benchmarks/streaming.py [--records 2000]
"""

import argparse
import gzip
import json
import random
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZipFile

from harness import describe_machine, in_fresh_process, peak_megabytes, print_table

_PUBMED = (
    "<PubmedArticle><MedlineCitation><PMID>{0}</PMID><Article><ArticleTitle>Paper {0}"
    "</ArticleTitle><Abstract><AbstractText>{1}</AbstractText></Abstract></Article>"
    "</MedlineCitation></PubmedArticle>\n"
)
_JSON = '{{"title": "Paper {0}", "doi": "10.1/{0}", "abstract": "{1}"}}'
# What opens the file, a record, and what closes the file.
_SHAPES = {
    "a.csv": ("Title,DOI,Abstract\n", 'Paper {0},10.1/{0},"{1}"\n', ""),
    "a.ris": ("", "TY  - JOUR\nTI  - Paper {0}\nDO  - 10.1/{0}\nAB  - {1}\nER  - \n", ""),
    "a.nbib": ("", "PMID- {0}\nTI  - Paper {0}\nAB  - {1}\n\n", ""),
    "a.ciw": ("FN Web of Science\nVR 1.0\n", "PT J\nTI Paper {0}\nAB {1}\nER\n", "EF\n"),
    "a.bib": ("", "@article{{k,\ndoi={{10.1/{0}}},\nabstract={{{1}}}\n}}\n", ""),
    "a.xml": ("<PubmedArticleSet>\n", _PUBMED, "</PubmedArticleSet>\n"),
    "a.json": ('{"results": [', f"{_JSON},", '{"title": "The last"}]}'),
    "a.jsonl.gz": ("", f"{_JSON}\n", ""),
}


def make_texts(count: int) -> Iterator[tuple[int, str]]:
    lines = (Path(__file__).parents[1] / "examples" / "abstracts.jsonl").read_text("utf8")
    texts = (r.get("text") or r["abstract"] for r in map(json.loads, lines.splitlines()))
    words = [word for text in texts for word in text.split() if word.isalpha()]
    chance = random.Random(0)
    return ((i, " ".join(chance.choices(words, k=180))) for i in range(1, count + 1))


def write_workbook(path: Path, count: int) -> None:
    """With its strings in one table, as Excel has them and openpyxl does not."""
    import openpyxl

    openpyxl.Workbook().save(empty := path.with_name("empty.xlsx"))
    space = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    texts = ["abstract", *(text for _, text in make_texts(count))]
    strings = "".join(f"<si><t>{text}</t></si>" for text in texts)
    rows = "".join(f'<row><c t="s"><v>{i}</v></c></row>' for i in range(len(texts)))
    with ZipFile(empty) as old, ZipFile(path, "w") as new:
        parts: dict[str, bytes | str] = {name: old.read(name) for name in old.namelist()}
        parts["xl/sharedStrings.xml"] = f"<sst {space}>{strings}</sst>"
        parts["xl/worksheets/sheet1.xml"] = (
            f'<worksheet {space}><dimension ref="A1"/><sheetData>{rows}</sheetData></worksheet>'
        )
        for name, data in parts.items():
            new.writestr(name, data)


def write(path: Path, count: int) -> None:
    if path.suffix == ".xlsx":
        write_workbook(path, count)
        return
    top, record, end = _SHAPES[path.name]
    with gzip.open(path, "wb", 1) if path.suffix == ".gz" else path.open("wb") as file:
        file.write(top.encode())
        file.writelines(record.format(*row).encode() for row in make_texts(count))
        file.write(end.encode())


def measure(path: Path, count: int) -> tuple[float, float]:
    from spacy_corefner.readers.papers import Papers

    start = time.process_time()
    found = sum(1 for _ in Papers([path], print))
    assert found == count, f"{path}: read {found} of {count}"
    return time.process_time() - start, peak_megabytes()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=2000)
    count = parser.parse_args().records
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for name in (*_SHAPES, "a.xlsx"):
            path = Path(folder, name)
            results = []
            for size in (count, 10 * count):
                in_fresh_process(1, write, path, size)
                results.append(in_fresh_process(1, measure, path, size))
            (time1, memory1), (time10, memory10) = results
            ratios = f"{time10 / time1:.1f}", f"{memory10 / memory1:.2f}"
            rows.append([name[1:], f"{10 * count / time10:,.0f}", f"{memory10:.0f}", *ratios])
    print(f"{describe_machine()}; {10 * count:,} records, and ratios to {count:,}\n")
    print_table(["file", "records a second", "peak MB", "time ratio", "memory ratio"], rows)


if __name__ == "__main__":
    main()
