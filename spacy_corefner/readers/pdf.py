"""A PDF with a text layer, through PDFium: the paper's prose, and its title, DOI and year."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import Any, NamedTuple

from ..files.source import Source
from ..records.record import Record
from ..text.vocabulary import is_word
from .fields import fold, to_paper

_NUMBER = r"(?:(?:\d+|[IVX]+)\.?\s*)?"
_REFERENCES = rf"(?i){_NUMBER}(?:references?(?: and notes| list)?|bibliography|\w+ cited):?$"
_FIRST_REFERENCE = r"\[1\] [A-Z]|1\.? ?(?:[A-Z]\. |[A-Z][\w-]+, [A-Z]\.)"
_APPENDIX = r"(?i)(?:appendi|supplementary|supporting information).{0,60}$"
_ABSTRACT = r"(?m)^(?:A(?i:bstract| b s t r a c t)|S(?i:ummary))\b[\s.:—–-]*"
_BODY = rf"(?m)^(?:(?i:key ?words|index terms)\b|{_NUMBER}I(?i:ntroduction)$|1\.? [A-Z].{{,40}}$)"
_PAGE_NUMBER = r"(?i)(?:page|[\s–-])*(?:\d+|[ivx]+)(?: ?(?:of|/) ?\d+|[\s–-])*$"
_YEAR = r"\b(?:19|20)\d\d\b"
_DATED = rf"(?i)(?:published|©|\(c\)|copyright|accepted|arXiv:\S+).{{,40}}?({_YEAR})"


class _Line(NamedTuple):
    text: str  # a hyphen that breaks a word at its end is a soft one
    page: int
    size: float
    top: float  # from the top of the page, in points
    at_edge: bool


def read(source: Source) -> Iterator[Record]:
    lines, about = _load(source)
    if not any(re.search(r"[^\W\d]{3}", line.text) for line in lines):
        fix = "run OCR on it first (with ocrmypdf, say), or bring an export with its abstract"
        raise source.error(None, f"this PDF is a scan, with no text in it; {fix}")
    front = [line for line in lines if line.page == lines[0].page]
    title = _title(front, about.get("Title", ""))
    text = _joined(_without_references(_without_margins(lines, title)))
    if source.options.abstract_only:
        if not (start := re.search(_ABSTRACT, text[:10_000])):
            raise source.error(None, 'found no heading "Abstract" in this PDF; read it whole')
        text = text[start.end() :]
        end = re.search(_BODY, text[:5_000]) or re.search(r"\n\n|\Z", text)
        text = text[: end and end.start()]
    # Any other year or DOI may be that of a paper which this one cites.
    front = _without_references(front)
    own = "\n".join(line.text for line in front)
    usual = median(line.size for line in lines)
    heads = [e.text for i, e in enumerate(front) if i < 6 or (e.at_edge and e.size < usual)]
    heads = [about.get("Subject", ""), *(head for head in heads if head not in title)]
    dated = re.sub(r"(?i)\S*10\.\d+/\S+|downloaded.*", "", "\n".join(heads))
    years = re.findall(_DATED, own) or re.findall(_YEAR, dated)
    dois = re.findall(r"10\.\d{4,}/\S*[^\s).,;]", "\n".join([*heads, own, *about.values()]))
    stated = {name: about.get(name, "") for name in ("Author", "Keywords")}
    yield to_paper(dict(stated, text=text, title=title, doi=dois, year=years), source, None)


def _load(source: Source) -> tuple[list[_Line], dict[str, str]]:
    from pypdfium2 import PdfDocument, PdfiumError

    try:
        with source.as_file() as path, PdfDocument(path) as document:
            pages = [list(_lines(page, number)) for number, page in enumerate(document)]
            about = document.get_metadata_dict()
    except PdfiumError as error:
        raise source.error(None, "this PDF is damaged, cut short or locked") from error
    if 0 < (blank := pages.count([])) < len(pages):
        source.notes.add(f"{blank} of {len(pages)} pages have no text; run OCR if they are scans")
    return [line for page in pages for line in page], about


def _lines(page: Any, number: int) -> Iterator[_Line]:
    from pypdfium2.raw import FPDFText_GetUnicode

    layer, height = page.get_textpage(), page.get_height()
    codes = (FPDFText_GetUnicode(layer, i) for i in range(layer.count_chars()))
    # The symbols of a formula may come as control characters.
    characters = "".join(chr(c) if 31 < c <= 0x10FFFF or c in (2, 10, 13) else " " for c in codes)
    # PDFium puts \2 for a hyphen at the end of a line, and no line break after it.
    for found in re.finditer(r"[^\s\x02][^\r\n\x02]*\x02?", characters):
        spread = range(found.start(), found.end(), len(found[0]) // 5 + 1)
        boxes = [layer.get_charbox(i, loose=True) for i in spread if characters[i] != " "]
        size = round(median(box[3] - box[1] for box in boxes), 1)
        top = height - median(box[3] for box in boxes)
        text = found[0].encode("utf-16", "surrogatepass").decode("utf-16", "replace").strip()
        text = re.sub(r"(?<=\w)[\x02‐-]$", "\xad", text).replace("\2", "-")
        yield _Line(text, number, size, top, not 0.15 < top / height < 0.83)


def _title(front: list[_Line], stated: str) -> str:
    """The stated one if it is on the first page, as it may be a file's name; else the largest."""
    if " " in stated and fold(stated) in fold(_joined(front)):
        return stated
    lines = [line for line in front if re.match(r"(?!arXiv:).*[^\W\d]{3}", line.text)]
    largest = max((line.size for line in lines), default=0)
    large = [line for line in lines if line.size > 0.95 * largest]
    if len(large) < min(len(lines), 6):
        return " ".join(_joined(large).split()).rstrip("*∗†‡ ")
    return stated if " " in stated and not re.search(r"\.\w{3,4}$", stated) else ""


def _without_margins(lines: list[_Line], title: str) -> list[_Line]:
    """A running head or foot comes again at the same height, but for its numbers."""

    def key(line: _Line) -> tuple[str, int]:
        return re.sub(r"[\d\s]+", "", line.text), round(line.top / 4)

    seen = Counter(each for each, _ in {(key(line), line.page) for line in lines if line.at_edge})
    # In a paper of two pages, the head comes only once.
    seen.update(key(line) for line in lines if line.page and line.text == title)
    return [
        line
        for line in lines
        if not (line.at_edge and (seen[key(line)] > 1 or re.match(_PAGE_NUMBER, line.text)))
    ]


def _without_references(lines: list[_Line]) -> list[_Line]:
    """From a heading with years below it, or a late "[1] ", to an appendix or a like heading."""
    starts = [i for i, line in enumerate(lines) if re.match(_REFERENCES, line.text)]
    late = range(max(len(lines) // 2, max(starts, default=0) + 5), len(lines))
    starts += [i for i in late if re.match(_FIRST_REFERENCE, lines[i].text)][:1]
    starts = [i for i in starts if any(re.search(_YEAR, line.text) for line in lines[i : i + 8])]
    if not starts:
        return lines
    heading, *rest = lines[starts[-1] :]
    stands_out = rest and heading.size > 1.05 * rest[0].size
    for i, line in enumerate(rest):
        if re.match(_APPENDIX, line.text) or (stands_out and line.size >= 0.98 * heading.size):
            return lines[: starts[-1]] + rest[i:]
    return lines[: starts[-1]]


def _joined(lines: list[_Line]) -> str:
    """A line a line, with an empty one where the type changes or a gap opens."""
    parts = [line.text for line in lines[:1]]
    for above, line in pairwise(lines):
        gap = line.page == above.page and line.top - above.top > 2.6 * line.size
        apart = gap or abs(line.size - above.size) > line.size / 10
        apart = apart and not line.text[0].islower()
        parts += ["" if above.text.endswith("\xad") else "\n\n" if apart else "\n", line.text]
    text = "".join(parts)
    words = Counter(re.findall(r"\b(?=(\w+-\w+|\w+))", text.lower()))

    def whole(broken: re.Match[str]) -> str:
        """The hyphen stays if the paper has it elsewhere, or it joins names, numbers or words."""
        left, right = broken[1].lower(), broken[2].lower()
        is_name = not broken[2][0].islower() and not (broken[1] + broken[2]).isupper()
        are_words = all(len(w) > 3 and is_word(w) for w in (left, right))
        is_known = words[left + right] or is_word(left + right)
        keep = words[f"{left}-{right}"] > words[left + right] or (are_words and not is_known)
        return broken[1] + "-" * (keep or is_name or left[-1].isdigit())

    return re.sub(r"\b(\w+)\xad(?=(\w+))", whole, text).replace("\xad", "-")
