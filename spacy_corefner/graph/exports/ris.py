"""RIS, for Zotero, EndNote, Mendeley and the screening tools."""

from collections.abc import Iterable, Mapping
from typing import TextIO

from ..query.papers import Reference


def write_ris(
    papers: Iterable[Reference], notes: Mapping[str, str | list[str]], file: TextIO
) -> None:
    for paper in papers:
        fields = {
            # The second tells this file from a database's export, which must never be replaced.
            **{"TY": "JOUR", "DP": "corefner", "ID": paper.doc, "TI": paper.title},
            **{"AU": paper.authors, "PY": paper.year, "T2": paper.source, "DO": paper.doi},
            **{"AB": paper.abstract, "KW": paper.keywords, "N1": notes.get(paper.doc)},
        }
        for tag, values in fields.items():
            for value in values if isinstance(values, list) else [values]:
                # RIS has no escapes, so a text's own line could pass for a tag.
                if value is not None and (line := " ".join(str(value).split())):
                    file.write(f"{tag}  - {line}\r\n")
        file.write("ER  - \r\n\r\n")
