"""Three papers, and a writer for each service's export."""

import csv
import io
import json
import textwrap
from html import escape

import pytest

from spacy_corefner.files.source import Options
from spacy_corefner.readers.papers import Papers

# Title, DOI, year, source, abstract.
PAPERS = [
    ("Zinc, cast", "10.1/a", 2019, "Métaux", '"Zinc" melts; 5% is <a> café – “hot”. ' * 3 + "End"),
    ("No text", "10.1/b", 2020, "Ore", ""),
    ("Tin", "", 2021, "Ore", "Tin cries, it is said."),
]


def table(header, order=range(5), top="", **dialect):
    def write(papers):
        out = io.StringIO()
        rows = [header.split(","), *([paper[i] for i in order] for paper in papers)]
        csv.writer(out, lineterminator="\n", **dialect).writerows(rows)
        return top + out.getvalue()

    return write


def tagged(top, opening, tags, closing, indent):
    def write(papers):
        lines = [top]
        for number, paper in enumerate(papers, 1):
            lines.append(opening.format(number))
            for tag, value in zip(tags, paper, strict=True):
                wrap = {"break_on_hyphens": False, "break_long_words": False}
                if value:
                    lines += textwrap.wrap(tag.format(value), 50, subsequent_indent=indent, **wrap)
            lines.append(closing)
        return "\n".join(lines)

    return write


def each(template, top="", end="", quote=str):
    return lambda papers: top + "".join(template.format(*map(quote, p)) for p in papers) + end


def openalex(papers):
    works = []
    for number, (title, doi, year, source, text) in enumerate(papers):
        index = {}
        for position, word in enumerate(text.split()):
            index.setdefault(word, []).append(position)
        works.append(
            {
                "id": f"https://openalex.org/W{number}",
                "doi": f"https://doi.org/{doi}" if doi else None,
                "title": title,
                "publication_year": year,
                "primary_location": {"source": {"display_name": source}},
                "abstract_inverted_index": index or None,
            }
        )
    return json.dumps({"meta": {"count": 99}, "results": works, "group_by": []}, indent=2)


def reply(wrap, work):
    return lambda papers: json.dumps(wrap([work(*paper) for paper in papers]), indent=1)


def objects(*keys, year=int, **more):
    def write(papers):
        rows = ((t, d, year(y), s, a) for t, d, y, s, a in papers)
        return "\n".join(json.dumps(dict(zip(keys, row, strict=True)) | more) for row in rows)

    return write


PUBMED = """<PubmedArticle><MedlineCitation><Article>
<Journal><JournalIssue><PubDate><MedlineDate>{2} Jan-Apr</MedlineDate></PubDate></JournalIssue>
<Title>{3}</Title></Journal><ArticleTitle><i>{0}</i></ArticleTitle>
<Abstract><AbstractText Label="AIM">{4}</AbstractText>
<CopyrightInformation>Ours</CopyrightInformation></Abstract></Article></MedlineCitation>
<PubmedData><ArticleIdList><ArticleId IdType="doi">{1}</ArticleId></ArticleIdList><ReferenceList>
<ArticleIdList><ArticleId IdType="doi">10.9/cited</ArticleId></ArticleIdList></ReferenceList>
</PubmedData></PubmedArticle>
"""
ATOM = """<entry><title>{0}</title><arxiv:doi>{1}</arxiv:doi><published>{2}-01-02</published>
<arxiv:journal_ref>{3}</arxiv:journal_ref><summary>  {4}\n</summary></entry>
"""
BIB = """@ARTICLE{{Same2020,\n Title = "{0}", doi={{{1}}}, year={2},\n funding_text 1={{a {{b}}}},
 journal={{{3}}},\n abstract={{{4}}},\n}}\n
"""
DUBLIN_CORE = """<record><header><identifier>oai:x:1</identifier></header><metadata><oai_dc:dc>
<dc:title>{0}</dc:title><dc:identifier>http://example.org/1</dc:identifier>
<dc:identifier>doi:{1}</dc:identifier><dc:date>{2}-03-04</dc:date><dc:source>{3}</dc:source>
<dc:description>{4}</dc:description><dc:description>Comment: 9 pages</dc:description>
</oai_dc:dc></metadata></record>
"""
ENDNOTE = """<record><database name="My.enl">My.enl</database><source-app>EndNote</source-app>
<titles><title><style>{0}</style></title><secondary-title>{3}</secondary-title></titles>
<dates><year><style>{2}</style></year></dates>
<electronic-resource-num>{1}</electronic-resource-num><abstract><style>{4}</style></abstract>
</record>
"""
JATS = """<article><front><journal-meta><journal-title>{3}</journal-title></journal-meta>
<article-meta><article-id pub-id-type="doi">{1}</article-id>
<title-group><article-title>{0}</article-title></title-group><pub-date><year>{2}</year></pub-date>
<abstract><p>{4}</p></abstract></article-meta></front>
<back><ref-list><ref><article-title>Cited</article-title></ref></ref-list></back></article>
"""
TEI = """<TEI><teiHeader><fileDesc><titleStmt><title>{0}</title></titleStmt><sourceDesc><biblStruct>
<monogr><title level="j">{3}</title><imprint><date when="{2}-01-02"/></imprint></monogr>
<idno type="DOI">{1}</idno></biblStruct></sourceDesc></fileDesc>
<profileDesc><abstract><div><p>{4}</p></div></abstract></profileDesc></teiHeader></TEI>
"""


def xml(template, root):
    top = f'<?xml version="1.0"?>\n<{root}>\n'
    return each(template, top, f"</{root}>", lambda value: escape(str(value)))


WRITERS = {
    "refworks.tsv": table("Title Primary,DOI,Pub Year,Periodical Full,Abstract", delimiter="\t"),
    "endnote.enw": tagged(
        "", "%0 Journal Article\n%A Doe, A.", ["%T {}", "%R {}", "%D {}", "%J {}", "%X {}"], "", " "
    ),
    "eric.nbib": tagged(
        "",
        "OWN - ERIC",
        ["TI  - {}", "AID - http://dx.doi.org/{}", "DP  - {}", "JT  - {}", "AB  - {}"],
        "",
        " " * 6,
    ),
    "ebsco.ris": tagged(
        "",
        "TY  - JOUR",
        ["T1  - {}", "L3  - {}", "Y1  - {}", "JO  - {}", "AB  - {}"],
        "ER  -",
        " " * 6,
    ),
    "oai.xml": xml(DUBLIN_CORE, "OAI-PMH"),
    "endnote.xml": xml(ENDNOTE, "records"),
    "pmc.xml": xml(JATS, "pmc-articleset"),
    "grobid.xml": xml(TEI, "teiCorpus"),
    "crossref.json": reply(
        lambda works: {"status": "ok", "message": {"facets": {}, "items": works, "query": {}}},
        lambda title, doi, year, source, text: {
            **{"DOI": doi, "title": [title], "container-title": [source], "source": "Crossref"},
            **{"issued": {"date-parts": [[year, 4]]}, "abstract": text},
        },
    ),
    "europepmc.json": reply(
        lambda works: {"hitCount": 9, "request": {"page": 1}, "resultList": {"result": works}},
        lambda title, doi, year, source, text: {
            **{"id": "1", "source": "MED", "doi": doi, "title": title, "pubYear": str(year)},
            **{"journalInfo": {"journal": {"title": source}}, "abstractText": text},
        },
    ),
    "s2.json": reply(
        lambda works: {"total": 9, "data": works},
        lambda title, doi, year, source, text: {
            **{"paperId": "0a", "externalIds": {"DOI": doi or None}, "title": title, "venue": ""},
            **{"journal": {"name": source}, "year": year, "abstract": text or None},
        },
    ),
    "scopus.csv": table("Title,DOI,Year,Source title,Abstract"),
    "zotero.csv": table("Title,DOI,Publication Year,Publication Title,Abstract Note", quoting=1),
    "ieee.csv": table("Abstract,Document Title,DOI,Publication Year,Journal", (4, 0, 1, 2, 3)),
    "dimensions.csv": table("Title,DOI,PubYear,Source title,Abstract", top='"About, the data"\n'),
    "excel.csv": table("TITLE,doi,year ,SOURCE,ABSTRACT", top="sep=;\nMine;;\n;;\n", delimiter=";"),
    "wos.tsv": each("{}\t{}\t{}\t{}\t{}\tKEYWORD\t\n", "TI\tDI\tPY\tSO\tAB\tID\n"),
    "wos.txt": tagged(
        "FN Web of Science\nVR 1.0",
        "PT J",
        ["TI {}", "DI {}", "PY {}", "SO {}", "AB {}"],
        "ER\n",
        "   ",
    ),
    "ovid.ris": tagged(
        "1.",
        "TY  - JOUR",
        ["T1  - {}", "DO  - http://dx.doi.org/{}", "Y1  - {}//", "JF  - {}", "N2  - {}"],
        "ER  -\nNL  - Ore\n\nLink to the text\n",
        "",
    ),
    "pubmed.nbib": tagged(
        "",
        "PMID- {0}\nLID - S{0} [pii]",
        ["TI  - {}", "AID - {} [doi]", "DP  - {} Mar", "JT  - {}", "AB  - {}"],
        "SO  - Ore. 1999",
        " " * 6,
    ),
    "scopus.bib": each(BIB, "Scopus\nEXPORT DATE: 1 May 2024\n\n"),
    "pubmed.xml": each(
        PUBMED, "<PubmedArticleSet>\n", "</PubmedArticleSet>", lambda v: escape(str(v))
    ),
    "arxiv.xml": each(ATOM, '<?xml version="1.0"?>\n<feed>', "</feed>", lambda v: escape(str(v))),
    "openalex.json": openalex,
    "arxiv.json": objects(
        *["title", "doi", "versions", "journal-ref", "abstract"],
        year=lambda year: [{"version": "v1", "created": f"Mon, 2 Apr {year} 19:18:42 GMT"}],
    ),
    "csl.json": objects(
        *["title", "DOI", "issued", "container-title", "abstract"],
        year=lambda year: {"date-parts": [[year, 3]]},
        type="article",
        id="same2020",
    ),
    "records.jsonl": objects("title", "doi", "year", "source", "abstract"),
}


def _read(*paths, **options):
    errors = []
    papers = Papers(paths, errors.append, Options(**options))
    return list(papers), [str(error) for error in errors], papers


def _facts(records):
    return [(r.title, r.doi or "", r.year, r.source, r.text) for r in records]


def _put(folder, name, data):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return folder / name


@pytest.fixture(params=WRITERS)
def name(request):
    return request.param


@pytest.fixture(scope="session")
def writers():
    return WRITERS


@pytest.fixture(scope="session")
def sample():
    return PAPERS


@pytest.fixture(scope="session")
def read():
    return _read


@pytest.fixture(scope="session")
def facts():
    return _facts


@pytest.fixture(scope="session")
def put():
    return _put
