"""A paper's record from its fields, under the names and in the forms that services give them."""

import re
from collections.abc import Mapping
from functools import lru_cache

from ..files.source import Options, Source
from ..records.record import NoAbstract, Record
from ..records.values import to_doi, to_year

# Columns, keys and tags, as `fold` gives them. Of several that are filled, the first counts.
TEXT = ("text", "abstract", "abstractnote", "abstracttext", "abstracts", "ab", "n2")
_NAMES = {
    "title": "title documenttitle articletitle ti t1 primarytitle itemtitle displayname bti",
    "doi": "doi di do itemdoi doilink",
    "year": "year publicationyear pubyear py y1 dp publicationdate date issued da ey",
    "source": "sourcetitle publicationtitle journal journaltitle journal/book booktitle "
    "containertitle venue journalref "
    "primarylocation.source.displayname so jt jf t2 jo ja j2 ta source",
}
NAMES = {field: tuple(names.split()) for field, names in _NAMES.items()}
# What a service calls its own ids, and how they look.
SERVICES = {
    "scopus": (("eid", "link", "url", "ur"), re.compile(r"(2-s2\.0-\d+)")),
    "wos": (("ut", "ut(uniquewosid)", "uniqueid", "an"), re.compile(r"^(?:WOS|ISI):(\w+)$")),
    "pmid": (("pmid", "pubmedid", "pm"), re.compile(r"^([1-9]\d*)$")),
    "dimensions": (("publicationid",), re.compile(r"^(pub\.\d+)$")),
    "openalex": (("openalex",), re.compile(r"(W\d+)$")),
    "arxiv": (("arxiv",), re.compile(r"(?:abs/|^)([\w.-]+?(?:/\d+)?)(?:v\d+)?$")),
}
_PLACEHOLDER = re.compile(
    r"[\[(]?(?:no abstract(?: is)?(?: available| provided)?|abstract (?:not |un)available"
    r"|not available|#?n/?a|nan|null|none|-*)\.?[\])]?\.?",
    re.IGNORECASE,
)


@lru_cache(maxsize=1024)
def fold(name: str) -> str:
    """`Abstract Note`, `abstract_note` and `abstractNote` are one name."""
    return re.sub(r"[\s_\ufeff-]", "", name).casefold()


def is_missing(text: str) -> bool:
    return bool(_PLACEHOLDER.fullmatch(text.strip()))


def text_names(options: Options) -> tuple[str, ...]:
    return (fold(options.text_field),) if options.text_field else TEXT


def to_paper(fields: Mapping[str, str], source: Source, line: int, own_id: str = "") -> Record:
    """`fields` has folded names. `own_id` names the field, if any, that holds the user's id."""
    options = source.options

    def filled(*names: str) -> list[str]:
        return [value for name in names if (value := fields.get(name, "").strip())]

    def first(*names: str) -> str | None:
        return next((" ".join(value.split()) for value in filled(*names)), None)

    text = next((text for text in filled(*text_names(options)) if not is_missing(text)), "")
    record = (Record if text else NoAbstract)(text, place=f"{source.name}:{line}")
    record.title, record.source = first(*NAMES["title"]), first(*NAMES["source"])
    record.doi = next(filter(None, map(to_doi, filled(*NAMES["doi"]))), None)
    record.year = next(filter(None, map(to_year, filled(*NAMES["year"]))), None)
    record.domain = first(fold(options.domain_field or "domain"))
    own = first(fold(options.id_field or own_id))
    record.id, record.id_kind = own or record.doi or _service_id(fields), "own" if own else "paper"
    for flag, name in (("--id-field", options.id_field), ("--domain-field", options.domain_field)):
        if name and text and not first(fold(name)):
            source.notes.add(f'some records have no "{name}" ({flag}), and got the default')
    return record


def _service_id(fields: Mapping[str, str]) -> str | None:
    for service, (names, form) in SERVICES.items():
        for name in names:
            if match := form.search(fields.get(name, "").strip()):
                return f"{service}:{match[1]}"
    return None
