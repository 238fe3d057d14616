"""A paper's record from its fields, under the names and in the forms that services give them."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from ..files.source import Options, Source
from ..records.record import NoAbstract, Record
from ..records.values import to_authors, to_count, to_doi, to_keywords, to_year

Fields = Mapping[str, str | list[str]]


@lru_cache(maxsize=1024)
def fold(name: str) -> str:
    """`Abstract Note`, `abstract_note`, `Abstract.Note` and `abstractNote` are one name."""
    return re.sub(r"[\s_\ufeff.,:-]", "", name).casefold()


# Columns, keys and tags, in all formats. Of several that are filled, the first counts. A dot
# reaches into JSON, and a percent sign marks EndNote's tags.
_NAMES = {
    "text": "text abstract abstractNote abstractText abstracts ab n2 %x dc.description.abstract",
    "title": "title documentTitle articleTitle ti t1 primaryTitle itemTitle displayName bti "
    "titlePrimary paperTitle dc.title %t",
    "doi": "doi di do itemDoi doiLink doiUrl articleDoi digitalObjectIdentifier externalIds.doi "
    "ids.doi prism.doi dc.identifier.doi electronicResourceNum %r",
    "year": "year publicationYear pubYear py y1 dp publicationDate date issued da ey yr "
    "yearPublished publishedYear yearOfPublication datePublished pubDate published coverDate "
    "prism.coverDate firstPublicationDate publicationDateYear publishedPrint publishedOnline "
    "dc.date.issued dc.date %d %8",
    "source": "sourceTitle publicationTitle journal journalTitle journal/book bookTitle "
    "containerTitle venue journalRef primaryLocation.source.displayName so jt jf t2 jo ja j2 ta "
    "hostVenue.displayName journal.name publicationVenue.name journalInfo.journal.title "
    "journalName periodicalFull periodical periodicalAbbrev publicationName pubTitle "
    "prism.publicationName secondaryTitle %j %b source",
    "authors": "authors.name authorships.author.displayName authorList.author.fullName authors "
    "author author(s) author/s authorString authorsPrimary authorNames fau af au a1 dc.creator %a",
    "keywords": "authorKeywords keywordList.keyword keywords keyword manualTags de kw k1 ot "
    "dc.subject %k",
    "citations": "citations citedBy citedByCount citationCount isReferencedByCount timesCited tc "
    "timesCitedWosCore timesCitedAllDatabases articleCitationCount citingWorksCount cites",
    # These hold a DOI in some exports, and anything in others.
    "link": "l3 m3 aid lid ur url link links lk l1 l2 l4 identifier dc.identifier %u",
    "note": "note notes n1 %z",
    **{"scopus": "eid link url ur %u", "wos": "ut ut(uniquewosid) uniqueid an accessionNum %m"},
    **{"pmid": "pmid pubmedid pm", "dimensions": "publicationid", "eric": "oid"},
    **{"openalex": "openalex", "arxiv": "arxiv"},
}
NAMES = {field: tuple(map(fold, names.split())) for field, names in _NAMES.items()}
# The objects in JSON that a name reaches into.
STEMS = {fold(n.rsplit(".", i)[0]) for v in _NAMES.values() for n in v.split() for i in (1, 2, 3)}
# How a service's own id looks.
SERVICES = {
    "scopus": re.compile(r"(2-s2\.0-\d+)"),
    "wos": re.compile(r"^(?:WOS|ISI):(\w+)$"),
    "pmid": re.compile(r"^([1-9]\d*)$"),
    "dimensions": re.compile(r"^(pub\.\d+)$"),
    "openalex": re.compile(r"(W\d+)$"),
    "arxiv": re.compile(r"(?:abs/|^)([\w.-]+?(?:/\d+)?)(?:v\d+)?$"),
    "eric": re.compile(r"^(E[JD]\d+)$"),
}
# The first release found no title or DOI under these names, so they have no part in an id.
_LATE = re.compile(r"(?i)\w[.,:]|title.?primary|paper.?title|doi.?url|article.?doi|digital.?object")
# What a document record calls its own fields. Another column of such a name must not pass for one.
_RESERVED = {"id", "title", "domain", "doi", "year", "source", "text", "abstract", "resolved"}
_RESERVED |= {"ents", "clusters", "concepts", "mentions", "authors", "keywords", "citations"}
NO_TEXT = re.compile(
    r"(?i)[\[(]?(?:no abstract(?: is)?(?: available| provided)?|abstract (?:not |un)available"
    r"|not available|#?n/?a|nan|null|none|-*)\.?[\])]?\.?"
)
ONLY_DOI = r"(?i:doi:? ?|info:doi/|\S*doi\.org/)?10\.\d+(?:/|%2[Ff])\S+"
_DOI_LINK = re.compile(rf"(?:^|; )({ONLY_DOI})(?:; |$)")  # RIS and Zotero part links by "; "
_CITED = re.compile(r"(?i)(?:cited by|times cited[^:\d]*) ?:? ?(\d{1,9})")
# How an unread field looks if it holds one of these: by its name and value, as "name=value".
_LOOKS = {
    "DOI": re.compile(f".*={ONLY_DOI}$"),
    "year": re.compile(r"(?i).*=(?:19|20)\d\d$|[^=]*(?:year|publi)[^=]*=.*\b(?:19|20)\d\d\b"),
    "title": re.compile(r"(?i)(?![^=]*(?:journal|source))[^=]*(?:t[ií]t(?:le|el|re|ulo)|headline)"),
    "source": re.compile(r"(?i)[^=]*(?:journal|venue|periodical|source|outlet)[^=]*=[^\W\d]"),
}
_SAMPLE = 200


def text_names(options: Options) -> tuple[str, ...]:
    return (fold(options.text_field),) if options.text_field else NAMES["text"]


def to_paper(
    fields: Fields, source: Source, line: int | None, own_id: str = "", keep: bool = False
) -> Record:
    """`own_id` names the field that holds the user's id. With `keep`, unread fields are kept."""
    unread = {k: v for k, v in fields.items() if (v.strip() if isinstance(v, str) else v)}
    keys, late, options = {fold(key): key for key in reversed(unread)}, set(), source.options
    asked = {"id": options.id_field or own_id, "domain": options.domain_field or "domain"}
    names = NAMES | {"text": text_names(options)} | {k: (fold(v),) for k, v in asked.items()}

    def take(field: str, convert: Callable[[str], Any] = lambda s: " ".join(s.split())) -> Any:
        for key in filter(None, map(keys.get, names[field])):
            for value in [each] if isinstance(each := fields[key], str) else each:
                if (found := convert(value.strip())) not in (None, ""):
                    if field not in ("link", "note", *SERVICES):  # which say more than we take
                        unread.pop(key, None)
                    late.update([field] * bool(_LATE.search(key)))
                    return found
        return None

    text = take("text", lambda text: None if NO_TEXT.fullmatch(text) else text) or ""
    record = (Record if text else NoAbstract)(text, take("id"), place=source.place(line), late=late)
    record.title, record.source, record.domain = take("title"), take("source"), take("domain")
    record.doi, record.year = take("doi", to_doi), take("year", to_year)
    if not record.doi and (link := take("link", _DOI_LINK.search)):
        record.doi, record.late = to_doi(link[1]), late | {"doi"}
    if not record.id:
        ids = (f"{s}:{m[1]}" for s, form in SERVICES.items() if (m := take(s, form.search)))
        record.id = ("doi" not in record.late and record.doi) or next(ids, None)
        record.id_kind = "paper"
    for name, convert in (("authors", to_authors), ("keywords", to_keywords)):
        key = next(filter(None, map(keys.get, names[name])), "")
        if found := convert(unread.pop(key, "")):
            record.extra[name] = found
    count, cited = take("citations", to_count), take("note", _CITED.search)
    if count is not None or cited:
        record.extra["citations"] = int(cited[1]) if count is None else count
    if keep:
        record.extra |= {f"{k} (column)" if k in _RESERVED else k: v for k, v in unread.items()}
    for flag, key in asked.items():
        if getattr(options, f"{flag}_field") and text and fold(key) not in keys:
            source.notes.add(f'some records have no "{key}" (--{flag}-field), and got the default')
    watch(record, unread, source)
    return record


def watch(record: Record, unread: Mapping[str, Any], source: Source) -> None:
    """Count, in a file's first records, the unread fields that look like what a record lacks."""
    if source.counts["records"] < _SAMPLE:
        source.counts["records"] += 1
        for what in (what for what in _LOOKS if not getattr(record, what.lower())):
            for name, value in unread.items():
                value = value[0] if isinstance(value, list) and value else value
                source.counts[what, name] += bool(_LOOKS[what].match(f"{name}={value}"[:300]))


def hints(source: Source) -> Iterator[str]:
    often = (key for key, n in source.counts.most_common() if 2 * n > source.counts["records"])
    for what, name in dict(reversed([key for key in often if key != "records"])).items():
        cause = f'most records have no {what}, and "{name}" looks like one'
        yield f'{cause}; rename it to "{what.lower()}" to have it read'
