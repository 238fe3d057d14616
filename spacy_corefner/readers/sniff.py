"""Which format a file has, by its content and, where that leaves a choice, by its name."""

import re
from itertools import islice

from ..corpora import conll2003, conll2012
from ..files.source import OLD_OFFICE, STDIN, ZIP, Source
from . import bibtex, table

_ENDINGS = {
    "text": (".txt", ".text"),
    "csv": (".csv", ".tsv", ".tab"),
    "ris": (".ris",),
    "bibtex": (".bib", ".bibtex"),
    "medline": (".nbib", ".medline"),
    "wos": (".ciw", ".isi"),
    "endnote": (".enw",),
    "xml": (".xml", ".nxml", ".tei"),
    "jsonl": (".jsonl", ".ndjson", ".json", ".jsonlines"),
    "conll2012": (".conll", "_conll"),
}
# These are believed, whatever the file holds.
_SURE_ENDINGS = {
    "text": (".md", ".markdown"),
    "spacy": (".spacy",),
    "brat": (".ann",),
    "conllu": (".conllu",),
    "pdf": (".pdf",),
    "conll2003": (".iob", ".iob2", ".bio", ".conll03"),
}
_MAGIC = {ZIP: "xlsx", OLD_OFFICE: "xlsx", b"%PDF-": "pdf", b"PAR1\x15": "parquet"}
_SIGNS = {
    "jsonl": r'\A\s*(?:\[\s*)?\{\s*"',
    "xml": r"\A\s*(?:<\?xml|(?:<[?!][^>]*>\s*)*<(?:Pubmed\w*Article|feed\b|OAI-PMH|arXiv|TEI\b|xml>"
    r"|pmc-articleset|article\b[^>]*>\s*<(?:front|processing-meta)))",
    "wos": r"(?m)\A\s*FN .*\n\s*VR |^PT [A-Z] *\n+[A-Z][A-Z\d] ",
    "medline": r"(?mi)^(?:PMID- +\d+|OWN - \w+) *\n+[A-Z]{2}[A-Z ]{2}- ",
    "endnote": r"(?m)^%0 +[A-Z].*\n+%\S ",
    "ris": r"(?mi)^ *TY {1,3}- .*\n+ *[A-Z][A-Z\d] {1,3}-",
}
# Exports may open with a few lines about the search. Prose may quote a record further down.
_OPENING_LINES = 20
_KINDS = "CSV, Excel, RIS, BibTeX, EndNote, MEDLINE, XML, JSON, Parquet, PDF, .spacy, .txt or .md"


def tell_format(source: Source) -> str:
    name = "" if source.path == STDIN else source.path.name.lower().removesuffix(".gz")
    if not source.first_bytes and not name.endswith((".txt", ".text", ".md", ".markdown", ".ann")):
        raise source.error(None, "this file is empty, and holds no documents")
    if magic := next(filter(source.first_bytes.startswith, _MAGIC), None):
        return _MAGIC[magic]
    if sure := _by_name(name, _SURE_ENDINGS):
        return sure
    if source.first_bytes.startswith(b"x\x9c"):  # zlib's mark
        return "spacy"
    named = _by_name(name, _ENDINGS)
    lines = list(islice(filter(str.strip, source.head.split("\n")), _OPENING_LINES))
    found = _export(source, lines, named)
    if found == "jsonl" or (found is None and named == "jsonl"):
        tokens = re.search(r'"sentences"\s*:\s*\[\s*\[', source.head)
        has_text = re.search(r'"(?:text|abstract)"\s*:', source.head)
        return "scierc" if tokens and not has_text else "jsonl"
    if not found and named in (None, "text", "csv", "conll2012"):
        found = _corpus(source, vague=named != "conll2012")
    if found or named or "." not in name or not source.path.is_file():
        return found or named or "text"
    raise source.error(None, f"cannot read this kind of file; bring {_KINDS}, or give --format")


def _by_name(name: str, endings: dict[str, tuple[str, ...]]) -> str | None:
    return next((format for format, ends in endings.items() if name.endswith(ends)), None)


def _export(source: Source, lines: list[str], named: str | None) -> str | None:
    opening = "\n".join(line[:2000] for line in lines)
    for format, sign in _SIGNS.items():
        if re.search(sign, opening):
            return format
    if named in ("jsonl", "conll2012"):
        return None
    code = [line for line in lines if not line.lstrip().startswith("%")]
    # Scopus writes two lines above the first entry. A paper's text may end in how to cite it.
    first = next((i for i, line in enumerate(code[:4]) if bibtex.ENTRY.match(line)), None)
    if first is not None and sum(map(len, code[:first])) < 100 and "=" in opening:
        return "bibtex"
    return "csv" if table.is_table(source) else None


def _corpus(source: Source, vague: bool) -> str | None:
    lines = [line.strip() for line in source.head.split("\n", 300)[:300] if line.strip()]
    if any(conll2012.BEGIN.match(line) for line in lines[:5]):
        return "conll2012"
    rows = [line for line in lines if not line.startswith("#")][:8]
    if rows and re.fullmatch(r"[01][-.\d]*(?:\t[^\t]+){9}", rows[0]):
        return "conllu"
    columns = [row.split() for row in rows]
    tagged = all(1 < len(row) < 10 and conll2003.TAG.fullmatch(row[-1]) for row in columns)
    if rows and (conll2003.DOCSTART.match(rows[0]) or (tagged and (len(rows) > 2 or not vague))):
        return "conll2003"
    return None
