"""PubMed's and arXiv's XML. Each record is parsed alone, so that a fault costs only that one."""

import html
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from ..errors import CorefnerError
from ..files.limits import DEEPEST_NESTING, LONGEST_RECORD, TOO_DEEP, TOO_LONG
from ..files.source import Source
from ..records.record import Record
from .fields import fold, to_paper

_EDGE = re.compile(
    r"<(/?)(?:\w{1,20}:)?(?:PubmedArticle|PubmedBookArticle|entry|arXiv|arXivRaw)"
    r"(?:\s[^<>]{0,2000})?>|<!(--|\[CDATA\[)|(-->|\]\]>)|<!ENTITY"
)
_LONGEST_TAG = 2100
# For each field, the paths at which it may stand in a record.
_PUBMED = {
    "pmid": ["*/PMID"],
    "title": [".//ArticleTitle", ".//BookTitle", ".//VernacularTitle"],
    "doi": [
        "*/ArticleIdList/ArticleId[@IdType='doi']",
        "*/Article/ELocationID[@EIdType='doi']",
    ],
    "year": [".//PubDate/Year", ".//PubDate/MedlineDate", ".//ArticleDate/Year"],
    "source": [".//Journal/Title", ".//BookTitle"],
}
_ARXIV = {
    "arxiv": ["id"],
    "abstract": ["summary", "abstract"],
    "year": ["published", "created", "version/date"],
    "source": ["journal_ref", "journal-ref"],
}


def read(source: Source) -> Iterator[Record | CorefnerError]:
    for line, text in _records(source):
        if isinstance(text, CorefnerError):
            yield text
            continue
        try:
            root = _parse(text)
        except expat.ExpatError as error:
            cause = f"not valid XML: {expat.ErrorString(error.code)}"
            yield source.error(line + error.lineno - 1, cause)
        except CorefnerError as error:
            yield source.error(line, error)
        else:
            yield to_paper(_fields(root, source), source, line)


def _records(source: Source) -> Iterator[tuple[int, str | CorefnerError]]:
    """Each record's first line and text."""
    parts: list[str] | None = None
    first = length = 0
    line = 1
    outside = ""
    quoted = False  # within a comment or CDATA
    for text, edge in _cut(source):
        if parts is None:
            outside = (outside + text)[-_LONGEST_TAG:]
        elif (length := length + len(text)) <= LONGEST_RECORD:
            parts.append(text)
        line += text.count("\n")
        if edge is None:
            continue
        if edge[2] or edge[3] or quoted:
            quoted = bool(edge[2]) or (quoted and not edge[3])
        elif edge[1] is None:
            raise source.error(line, "this XML declares entities, which can expand without end")
        elif not edge[1]:
            if parts is not None:
                yield first, source.error(first, "this record has no end tag")
            parts, first, length = [edge[0]], line - edge[0].count("\n"), 0
        elif parts is None:
            yield line, source.error(line, f"{edge[0]} ends a record that has no start tag")
        else:
            too_long = length > LONGEST_RECORD
            yield first, source.error(first, TOO_LONG) if too_long else "".join(parts)
            parts, outside = None, ""
    if not first:
        cause = "found no records of PubMed or arXiv in this XML; export as RIS, BibTeX or CSV"
        raise source.error(None, cause)
    root_is_record = _EDGE.match(re.sub(r"<[?!][^>]*>|\s+(?=<)", "", source.head[:_LONGEST_TAG]))
    if parts is not None or not ("</" in outside or root_is_record):
        raise source.error(first if parts else line, "the XML is cut short here")


def _cut(source: Source) -> Iterator[tuple[str, re.Match[str] | None]]:
    """The text in pieces, each with the edge that it ends in, if any."""
    rest = ""
    for chunk in source.chunks():
        text, position = rest + chunk, 0
        for edge in _EDGE.finditer(text):
            yield text[position : edge.end()], edge
            position = edge.end()
        # An edge may lie across two chunks.
        safe = max(position, len(text) - _LONGEST_TAG)
        yield text[position:safe], None
        rest = text[safe:]
    yield rest, None


def _parse(text: str) -> Element:
    """Without namespaces, whose declarations may lie outside the record, and with no DTD read."""
    builder = TreeBuilder()
    depth = 0

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        if (depth := depth + 1) > DEEPEST_NESTING:
            raise CorefnerError(TOO_DEEP)
        builder.start(name.rpartition(":")[2], attributes)

    def end(name: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(name.rpartition(":")[2])

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = builder.data
    # So that `&nbsp;` is passed to us, and is no error.
    parser.UseForeignDTD(True)
    parser.SkippedEntityHandler = lambda name, _: builder.data(html.unescape(f"&{name};"))
    parser.Parse(text, True)
    return builder.close()


def _text(element: Element | None) -> str:
    if element is None:
        return ""
    lines = "".join(element.itertext()).split("\n")
    return " ".join(filter(None, map(str.strip, lines)))


def _fields(root: Element, source: Source) -> dict[str, str]:
    pubmed = root.tag.startswith("Pubmed")
    fields = {} if pubmed else {fold(child.tag): _text(child) for child in root}
    for name, paths in (_PUBMED if pubmed else _ARXIV).items():
        fields[name] = next(filter(None, (_text(root.find(path)) for path in paths)), "")
    if pubmed:
        sections = root.findall(".//Abstract/AbstractText")
        sections = sections or root.findall(".//OtherAbstract[@Language='eng']/AbstractText")
        fields["abstract"] = " ".join(filter(None, map(_text, sections)))
    options = source.options
    asked = {fold(n) for n in (options.text_field, options.id_field, options.domain_field) if n}
    for element in root.iter() if asked else ():
        if (name := fold(element.tag)) in asked:
            fields[name] = fields.get(name) or _text(element) or element.get("term", "")
    return fields
