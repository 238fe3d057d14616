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
    "prism.coverDate firstPublicationDate publicationDateYear dc.date.issued dc.date %d %8",
    "source": "sourceTitle publicationTitle journal journalTitle journal/book bookTitle "
    "containerTitle venue journalRef primaryLocation.source.displayName so jt jf t2 jo ja j2 ta "
    "hostVenue.displayName journal.name publicationVenue.name journalInfo.journal.title "
    "journalName periodicalFull periodical periodicalAbbrev publicationName pubTitle "
    "prism.publicationName secondaryTitle %j %b source",
    "authors": "authors.name authorships.author.displayName authorList.author.fullName authors "
    "author authorString authorsPrimary authorNames fau af au a1 dc.creator %a",
    "keywords": "authorKeywords keywordList.keyword keywords keyword manualTags de kw k1 ot "
    "dc.subject %k",
    "citations": "citations citedBy citedByCount citationCount isReferencedByCount timesCited tc "
    "timesCitedWosCore timesCitedAllDatabases articleCitationCount citingWorksCount cites",
    # These hold a DOI in some exports, and anything in others.
    "link": "l3 m3 aid lid ur url link links lk l1 l2 identifier dc.identifier %u",
    "note": "note notes n1 %z",
}
NAMES = {field: tuple(map(fold, names.split())) for field, names in _NAMES.items()}
# The objects in JSON that a name reaches into.
STEMS = {fold(n.rsplit(".", i)[0]) for v in _NAMES.values() for n in v.split() for i in (1, 2, 3)}
# What a service calls its own ids, and how they look.
SERVICES = {
    "scopus": (("eid", "link", "url", "ur", "%u"), re.compile(r"(2-s2\.0-\d+)")),
    "wos": (("ut", "ut(uniquewosid)", "uniqueid", "an", "%m"), re.compile(r"^(?:WOS|ISI):(\w+)$")),
    "pmid": (("pmid", "pubmedid", "pm"), re.compile(r"^([1-9]\d*)$")),
    "dimensions": (("publicationid",), re.compile(r"^(pub\.\d+)$")),
    "openalex": (("openalex",), re.compile(r"(W\d+)$")),
    "arxiv": (("arxiv",), re.compile(r"(?:abs/|^)([\w.-]+?(?:/\d+)?)(?:v\d+)?$")),
    "eric": (("oid",), re.compile(r"^(E[JD]\d+)$")),
}
KNOWN = {"id", "domain"}.union(*NAMES.values(), *(names for names, _ in SERVICES.values()))
# What a document record calls its own fields. Another column of such a name must not pass for one.
_RESERVED = {"id", "title", "domain", "doi", "year", "source", "text", "abstract", "resolved"}
_RESERVED |= {"ents", "clusters", "concepts", "mentions", "authors", "keywords", "citations"}
_PLACEHOLDER = re.compile(
    r"[\[(]?(?:no abstract(?: is)?(?: available| provided)?|abstract (?:not |un)available"
    r"|not available|#?n/?a|nan|null|none|-*)\.?[\])]?\.?",
    re.IGNORECASE,
)
_ONLY_DOI = re.compile(r"(?i)(?:doi:? ?|info:doi/|\S*doi\.org/)?10\.\d+(?:/|%2F)\S+")
_CITED = re.compile(r"(?i)(?:cited by|times cited[^:\d]*) ?:? ?(\d+)")
# How an unread field looks if it holds one of these: by its name and value, as "name=value".
_LOOKS = {
    "DOI": re.compile(f"(?i).*=(?:{_ONLY_DOI.pattern[4:]})$"),
    "Year": re.compile(r"(?i).*=(?:19|20)\d\d$|[^=]*(?:year|publi)[^=]*=.*\b(?:19|20)\d\d\b"),
    "Title": re.compile(r"(?i)(?![^=]*(?:journal|source))[^=]*(?:t[ií]t(?:le|el|re|ulo)|headline)"),
    "Source": re.compile(r"(?i)[^=]*(?:journal|venue|periodical|source|outlet)[^=]*=[^\W\d]"),
}
_SAMPLE = 200


def is_missing(text: str) -> bool:
    return bool(_PLACEHOLDER.fullmatch(text.strip()))


def text_names(options: Options) -> tuple[str, ...]:
    return (fold(options.text_field),) if options.text_field else NAMES["text"]


def to_paper(
    fields: Fields, source: Source, line: int | None, own_id: str = "", keep: bool = False
) -> Record:
    """`own_id` names the field that holds the user's id. With `keep`, unread fields are kept."""
    options = source.options
    unread = {name: value for name, value in fields.items() if value and str(value).strip()}
    keys = {fold(name): name for name in reversed(unread)}

    def take(names: tuple[str, ...], convert: Callable[[str], Any] = _squeezed) -> Any:
        for key in (keys[name] for name in names if name in keys):
            for value in [each] if isinstance(each := fields[key], str) else each:
                if (found := convert(value.strip())) not in (None, ""):
                    unread.pop(key, None)
                    return found
        return None

    text = take(text_names(options), lambda text: None if is_missing(text) else text) or ""
    record = (Record if text else NoAbstract)(text)
    record.place = f"{source.name}:{line}" if line else source.name
    record.title, record.source = take(NAMES["title"]), take(NAMES["source"])
    record.doi, record.year = take(NAMES["doi"], to_doi), take(NAMES["year"], to_year)
    record.domain = take((fold(options.domain_field or "domain"),))
    for name, convert in (("authors", to_authors), ("keywords", to_keywords)):
        if key := next((keys[each] for each in NAMES[name] if each in keys), None):
            record.extra[name] = convert(unread.pop(key, ""))
    record.extra["citations"] = take(NAMES["citations"], to_count)
    own = take((fold(options.id_field or own_id),))
    record.id, record.id_kind = own or record.doi, "own" if own else "paper"

    kept, unread = unread, {}  # a link or a note stays a column, whatever else it tells
    for service, (names, form) in SERVICES.items():
        if not record.id and (match := take(names, form.search)):
            record.id = f"{service}:{match[1]}"
    if not record.doi and (link := take(NAMES["link"], _ONLY_DOI.fullmatch)):
        record.doi = to_doi(link[0])
        record.id = record.id or record.doi
    if record.extra["citations"] is None and (cited := take(NAMES["note"], _CITED.search)):
        record.extra["citations"] = to_count(cited[1])
    record.extra = {name: value for name, value in record.extra.items() if value not in (None, [])}
    if keep:
        record.extra |= {f"{k} (column)" if k in _RESERVED else k: v for k, v in kept.items()}
    for flag, asked in (("--id-field", options.id_field), ("--domain-field", options.domain_field)):
        if asked and text and fold(asked) not in keys:
            source.notes.add(f'some records have no "{asked}" ({flag}), and got the default')
    watch(record, kept, source)
    return record


def _squeezed(text: str) -> str:
    return " ".join(text.split())


def watch(record: Record, unread: Mapping[str, Any], source: Source) -> None:
    """Count, in a file's first records, the unread fields that look like what a record lacks."""
    if source.counts["records"] < _SAMPLE:
        source.counts["records"] += 1
        for what in (what for what in _LOOKS if not getattr(record, what.lower())):
            for name, value in unread.items():
                value = value[0] if isinstance(value, list) and value else value
                source.counts[what, name] += bool(_LOOKS[what].match(f"{name}={value}"[:300]))


def hints(source: Source) -> Iterator[str]:
    told = set()
    for key, count in source.counts.most_common():
        if key != "records" and count > source.counts["records"] / 2 and key[0] not in told:
            told.add(key[0])
            what = key[0] if key[0].isupper() else key[0].lower()
            cause = f'most records have no {what}, and "{key[1]}" looks like one'
            yield f'{cause}; rename it to "{key[0].lower()}" to have it read'
