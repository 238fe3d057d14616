"""Which format a file has, by its content and, where that leaves a choice, by its name."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice

from ..corpora.formats import ANNOTATED, Formats, tell_corpus
from ..files.source import OLD_OFFICE, STDIN, ZIP, Source
from ..records.record import Record
from . import bibtex, json_papers, pdf, table, tagged, xml_papers

# Services also save their records as text for people to read, with a line like these in each.
_ONCE_A_RECORD = re.compile(r"(?m)^(AB(?= +\S)|(?i:abstract):|PMID:)")


def _read_text(source: Source) -> Iterator[Record]:
    text = source.text()
    if not text.strip():  # as a failed export leaves
        source.notes.add("this file is empty, and was read as a document with no text")
    for mark, count in Counter(_ONCE_A_RECORD.findall(text)).most_common(1):
        if count > 1 and not source.options.format:
            cause = f'read as one document, though {count:,} lines start with "{mark}"'
            fix = "if it is a list of papers, export them again as RIS, BibTeX or CSV"
            source.notes.add(f"{cause}; {fix}")
    yield Record(text, place=source.name)


FORMATS: Formats = {
    "text": (_read_text, ".txt .text .md .markdown"),
    "csv": (table.read_csv, ".csv .tsv .tab"),
    "xlsx": (table.read_workbook, ""),
    "ris": (partial(tagged.read, tagged.RIS), ".ris"),
    "medline": (partial(tagged.read, tagged.MEDLINE), ".nbib .medline"),
    "wos": (partial(tagged.read, tagged.WOS), ".ciw .isi"),
    "endnote": (partial(tagged.read, tagged.ENDNOTE), ".enw"),
    "bibtex": (bibtex.read, ".bib .bibtex"),
    "xml": (xml_papers.read, ".xml .nxml .tei"),
    "jsonl": (json_papers.read, ".jsonl .ndjson .json .jsonlines"),
    "parquet": (json_papers.read_parquet, ""),
    "pdf": (pdf.read, ".pdf"),
    **ANNOTATED,
}
# The names of these are believed, whatever the file holds. So is Markdown's.
_SURE = ("pdf", "spacy", "brat", "conllu", "conll2003")
_MAGIC = {ZIP: "xlsx", OLD_OFFICE: "xlsx", b"%PDF-": "pdf", b"PAR1\x15": "parquet"}
_MAGIC[b"x\x9c"] = "spacy"  # zlib's mark
_COMMENTS = r"(?:\s*%.*\n)*"
_SIGNS = {
    "jsonl": r'\A\s*(?:\[\s*)?\{\s*"',
    "xml": r"\A\s*(?:<\?xml|(?:<[?!][^>]*>\s*)*<(?:Pubmed\w*Article|feed\b|OAI-PMH|arXiv|TEI\b|xml>"
    r"|pmc-articleset|article\b[^>]*>\s*<(?:front|processing-meta)))",
    "wos": r"(?m)\A\s*FN .*\n\s*VR |^PT [A-Z] *\n+[A-Z][A-Z\d] ",
    "medline": r"(?mi)^(?:PMID- +\d+|OWN - \w+) *\n+[A-Z]{2}[A-Z ]{2}- ",
    "endnote": r"(?m)^%0 +[A-Z].*\n+%\S ",
    "ris": r"(?mi)^ *TY {1,3}- .*\n+ *[A-Z][A-Z\d] {1,3}-",
    # Scopus writes two lines above the first entry. A paper's text may end in how to cite it.
    "bibtex": rf"(?m)\A{_COMMENTS}(?s:.{{,100}}\n)?{_COMMENTS}{bibtex.ENTRY.pattern}(?s:.*)=",
}
# Exports may open with a few lines about the search. Prose may quote a record further down.
_OPENING_LINES = 20
_KINDS = "CSV, Excel, RIS, BibTeX, EndNote, MEDLINE, XML, JSON, Parquet, PDF, .spacy, .txt or .md"


def tell_format(source: Source) -> str:
    name = "" if source.path == STDIN else source.path.name.lower().removesuffix(".gz")
    named = next((k for k, (_, ends) in FORMATS.items() if name.endswith((*ends.split(),))), None)
    if not source.first_bytes and named not in ("text", "brat"):
        raise source.error(None, "this file is empty, and holds no documents")
    if magic := next(filter(source.first_bytes.startswith, _MAGIC), None):
        return _MAGIC[magic]
    if named in _SURE or name.endswith((".md", ".markdown")):
        return named or "text"
    lines = islice(filter(str.strip, source.head.split("\n")), _OPENING_LINES)
    opening = "\n".join(line[:2000] for line in lines)
    found = next((format for format, sign in _SIGNS.items() if re.search(sign, opening)), None)
    if not found and named not in ("jsonl", "conll2012") and table.is_table(source):
        return "csv"
    if (found or named) == "jsonl":
        tokens = re.search(r'"sentences"\s*:\s*\[\s*\[', source.head)
        has_text = re.search(r'"(?:text|abstract)"\s*:', source.head)
        return "scierc" if tokens and not has_text else "jsonl"
    if not found and named in (None, "text", "csv", "conll2012"):
        found = tell_corpus(source, vague=named != "conll2012")
    if found or named or "." not in name or not source.is_file:
        return found or named or "text"
    raise source.error(None, f"cannot read this kind of file; bring {_KINDS}, or give --format")
