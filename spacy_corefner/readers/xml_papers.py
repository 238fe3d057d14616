"""Papers in XML: PubMed, arXiv, Dublin Core, EndNote, and the full texts of JATS and TEI."""

import re
from collections import defaultdict
from typing import Any
from xml.etree.ElementTree import Element

from ..corpora.formats import Items
from ..files.source import Source
from ..files.xml_stream import read_elements
from .fields import ONLY_DOI, fold, to_paper

# For each kind of record and each field, the paths at which it may stand. The first found counts.
_PUBMED = {
    "abstract": ".//Abstract/AbstractText .//OtherAbstract[@Language='eng']/AbstractText",
    "pmid": "*/PMID",
    "title": ".//ArticleTitle .//BookTitle .//VernacularTitle",
    "doi": "*/ArticleIdList/ArticleId[@IdType='doi'] */Article/ELocationID[@EIdType='doi']",
    "year": ".//PubDate/Year .//PubDate/MedlineDate .//ArticleDate/Year",
    "source": ".//Journal/Title .//BookTitle",
    "authors": ".//AuthorList/Author",
    "keywords": ".//KeywordList/Keyword",
}
# arXiv, Dublin Core and EndNote. Most of their tags are names that `to_paper` knows.
_PLAIN = {
    "abstract": "summary abstract description",
    "arxiv": "id",
    "year": "published created .//year",
    "journal": "periodical/full-title titles/secondary-title",
    "authors": "author/name authors/author contributors/authors/author authors creator",
    "keywords": "keywords/keyword subject",
}
_FULL = {  # JATS, and then TEI
    "abstract": "front//abstract teiHeader//abstract",
    "pmid": "front//article-id[@pub-id-type='pmid']",
    "title": "front//title-group/article-title */*/titleStmt/title teiHeader//analytic/title",
    "doi": "front//article-id[@pub-id-type='doi'] teiHeader//idno[@type='DOI'] "
    "teiHeader//idno[@type='doi']",
    "year": "front//pub-date/year teiHeader//imprint/date teiHeader//publicationStmt/date",
    "source": "front//journal-title front//journal-id teiHeader//monogr/title",
    "authors": "front//contrib[@contrib-type='author']//name front//contrib//name "
    "teiHeader//author/persName",
    "keywords": "front//kwd teiHeader//keywords//term teiHeader//keywords",
    "body": "body text/body",
}
_KINDS = {"PubmedArticle": _PUBMED, "PubmedBookArticle": _PUBMED, "article": _FULL, "TEI": _FULL}
_KINDS |= dict.fromkeys(["entry", "arXiv", "arXivRaw", "dc", "record"], _PLAIN)
_ERRORS = ("error", "ERROR")
_NAME_PARTS = "LastName keyname surname ForeName forenames given-names forename CollectiveName"
# In a full text: what stands apart as a paragraph, and what is no prose.
_BLOCKS = {"p", "title", "head", "figDesc", "list-item", "item", "def-item", "disp-quote"}
_NO_PROSE = {"ref-list", "listBibl", "table", "label", "object-id", "tex-math", "annotation"}
_NO_PROSE |= {"disp-formula", "formula", "fw"}


def read(source: Source) -> Items:
    # A full text is its file's document, as a text file's is.
    alone = re.match(r"\s*(?:<[?!][^>]*>\s*)*<(?:article|TEI)[\s>]", source.head)
    line = 0
    for line, root in read_elements(source, [*_KINDS, *_ERRORS]):
        if isinstance(root, str):
            yield source.error(line, root)
        elif root.tag in _ERRORS or "/api/errors" in root.findtext("id", ""):
            said = _text(next(root.iter("summary"), root))[:200] or root.get("code")
            yield source.error(line, f"the service answered with an error: {said}")
        else:
            yield to_paper(_fields(root, source), source, None if alone else line)
    if not line:
        raise source.error(None, "found no papers in this XML; export as RIS, BibTeX or CSV")


def _fields(root: Element, source: Source) -> dict[str, str | list[str]]:
    harvested = re.findall(r"^oai:arXiv\.org:(.+)", root.findtext("header/identifier", ""))
    if root.tag == "record":  # OAI's wraps another kind
        root = next((e for e in root.iterfind("*/*") if e.tag in _KINDS), root)
    kind, options = _KINDS[root.tag], source.options
    asked = {fold(n) for n in (options.text_field, options.id_field, options.domain_field) if n}
    fields: dict[str, Any] = defaultdict(list)
    for element in root.iter() if kind is _PLAIN or asked else ():
        if kind is _PLAIN or fold(element.tag) in asked:
            fields[element.tag].append(_text(element) or element.get("term", ""))
    for other in root.iterfind("*/OtherAbstract"):
        other.attrib.setdefault("Language", "eng")
    parts: dict[str, list[Element]] = {}
    for name, paths in kind.items():
        found = ([e for e in root.findall(path) if _text(e)] for path in paths.split())
        parts[name] = next(filter(None, found), [])
        fields[name] = list(map(_person if name == "authors" else _text, parts[name]))
    fields["arxiv"] = harvested + fields["arxiv"]
    if root.tag == "arXivRaw":  # all of them in one string
        fields["authors"] = "".join(fields["authors"])
    if kind is _FULL:
        # A teaser or a graphical abstract has a type, and may come first.
        abstract = sorted(parts["abstract"], key=lambda each: "abstract-type" in each.attrib)[:1]
        shown = abstract + ([] if options.abstract_only else parts["body"])
        paragraphs = "\0".join(_prose(each, True) for each in shown).split("\0")
        fields["abstract"] = "\n\n".join(filter(None, (" ".join(p.split()) for p in paragraphs)))
    elif root.tag == "dc":  # the other descriptions are remarks, such as "Comment: 9 pages"
        texts = (text for text in fields["abstract"] if not text.startswith("Comment: "))
        fields["abstract"] = max(texts, key=len, default="")
        fields["doi"] += [each for each in fields["identifier"] if re.fullmatch(ONLY_DOI, each)]
    else:
        fields["abstract"] = " ".join(fields["abstract"])
    return fields


def _person(element: Element) -> str:
    last, *first = [_text(e) for tag in _NAME_PARTS.split() for e in element.findall(tag)] or [""]
    return f"{last}, {' '.join(first)}" if first else last or _text(element)


def _text(element: Element) -> str:
    lines = (_prose(element).strip() or element.get("when", "")).split("\n")
    return " ".join(filter(None, map(str.strip, lines)))


def _prose(element: Element, full: bool = False) -> str:
    """The text within. Of a full text, only the prose, with a NUL between its paragraphs."""
    text = element.text or ""
    for i, child in enumerate(element):
        inner = "" if full and child.tag in _NO_PROSE else _prose(child, full)
        raised = child.tag == "sup" or (element.tag == "msup" and i == 1)
        raised = raised or child.get("rend", child.get("face")) == "superscript"
        cites = any("bibr" in (e.get("ref-type"), e.get("type")) for e in (child, *child[:1]))
        if full and cites and child.tag not in _BLOCKS and re.match(r"[\d\s,–-]+$", inner):
            # A reference's number must not join the word before it.
            inner = f" [{inner}]" if re.search(r"[^\s\[(,–-]$", text[-1:]) else inner
        elif raised and text.rstrip()[-1:].isdigit() and inner not in ("st", "nd", "rd", "th"):
            inner = f"^{inner}" if re.match(r"[-−–+]?\w", inner) else inner
        elif full and child.tag in _BLOCKS:
            inner = f"\0{inner}\0"
        text += inner + " " * (child.tag == "s") + (child.tail or "")
    return text
