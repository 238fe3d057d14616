"""What STM and GUM say about identity across documents: links to Wikipedia, and the gold graph."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..files.source import read_text
from ..records.record import Entity, Offsets, Record
from . import conllu
from .assets import Asset
from .spans import longest
from .splits import CORPORA

_ARTICLE = re.compile(r"wikipedia\.org/wiki/(\S+?)(?:,[A-Z_]+_\d.*|,)?$")
_LONGEST_NAME = 6  # words


class Linked(NamedTuple):
    record: Record
    identities: dict[Offsets, str]  # of those entities that have one


class GoldMention(NamedTuple):
    document: str
    entity: Entity
    cluster: str | None


def stm_documents(assets: Path) -> tuple[dict[str, Record], dict[str, list[str]]]:
    """STM's abstracts by id, and the ids of each split."""
    splits = CORPORA["stm"](assets, True)
    records = {str(record.id): record for split in splits.values() for record in split}
    return records, {name: [str(record.id) for record in split] for name, split in splits.items()}


def gold_graph(assets: Path) -> list[list[GoldMention]]:
    """Test-STM-KG: the mentions of each concept."""
    path = Asset(assets, "stm").file("knowledge_graph/gold_kg_cross_domain.jsonl")
    return [
        [
            GoldMention(
                Path(m["filename"]).stem, Entity(m["start"], m["end"], m["label"]), m["cluster"]
            )
            for m in json.loads(line)["mentions"]
        ]
        for line in read_text(path).splitlines()
    ]


def stm_links(assets: Path, records: dict[str, Record]) -> Iterator[Linked]:
    """Each abstract twice: with its own entities, and with the linked terms inside them."""
    path = Asset(assets, "stm").file("knowledge_graph/entity_resolution_annotations.tsv")
    rows: dict[tuple[str, str], list[tuple[str, str]]] = {}
    for line in read_text(path).split("\n")[1:]:
        if line.strip():
            _, file, text, _, split, terms, links = line.rstrip("\r").split("\t")
            names = terms.split(",") if split in ("Yes", "1") else [terms or text]
            articles = [_ARTICLE.search(link.strip()) for link in links.split(";")]
            if len(names) == len(articles):
                rows[Path(file).stem, text] = [
                    (name.strip(), article[1] if article else "")
                    for name, article in zip(names, articles, strict=True)
                ]
    for id, record in records.items():
        whole, parts = {}, {}
        for entity in record.ents or ():
            text = record.text[entity.start : entity.end]
            linked = rows.get((id, text), [])
            if identity := _identity(text, linked):
                whole[entity.start, entity.end] = identity
            for term, article in linked:
                if article and term and (at := re.search(rf"\b{re.escape(term)}\b", text)):
                    start, end = (entity.start + place for place in at.span())
                    parts[Entity(start, end, entity.label)] = article
        yield Linked(record, whole)
        identities = {(term.start, term.end): article for term, article in parts.items()}
        yield Linked(replace(record, ents=longest(parts), clusters=None), identities)


def _identity(text: str, linked: list[tuple[str, str]]) -> str:
    """A name that was split ("clearcut sites") is all its terms together, and none of them."""
    if len(linked) > 1:
        return "+".join(sorted(article or term.lower() for term, article in linked))
    # "sea level fluctuations" is linked by "sea level", which is not what it names.
    return linked[0][1] if linked and text.endswith(linked[0][0]) else ""


def gum_links(assets: Path) -> dict[str, list[Linked]]:
    """The train and dev documents of the genres that allow commercial use."""
    asset, splits = Asset(assets, "gum"), CORPORA["gum"](assets, True)
    return {
        split: [_gum_linked(asset, record) for record in splits[f"{split}-commercial"]]
        for split in ("train", "dev")
    }


def _gum_linked(asset: Asset, record: Record) -> Linked:
    path = asset.file(f"dep/{record.id}.conllu")
    linked, _ = conllu.parse_document(path, next(conllu.split_documents(path)), "identity")
    identities = {}
    for mention in linked.mentions or ():
        words = record.text[mention.start : mention.end].split()
        if mention.label and len(words) <= _LONGEST_NAME:
            # "The poet" is Byron only here. As a name it is that of a class.
            proper = not words[-1].islower()
            identities[mention.start, mention.end] = mention.label if proper else words[-1]
    ents = longest(m for m in record.mentions or () if (m.start, m.end) in identities)
    return Linked(replace(record, ents=ents, mentions=None), identities)
