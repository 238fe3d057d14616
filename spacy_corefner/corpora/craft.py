"""CRAFT's coreference, as Knowtator 2 saves it: annotations, and a graph that joins them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from ..errors import CorefnerError
from ..files.source import read_text
from ..records.record import Entity, Offsets, Record
from .spans import by_position, in_order


def read_document(text_file: Path, path: Path) -> Record:
    """Its identity chains. An apposition is a relation of its own, and no part of a chain."""
    try:
        root = ElementTree.parse(path).getroot()
    except ElementTree.ParseError as error:
        raise CorefnerError(f"{path}:{error.position[0]}: not valid XML: {error}") from error
    phrases: dict[str, Offsets] = {}
    for annotation in root.iterfind("document/annotation"):
        edges = [int(s.attrib[end]) for s in annotation.iter("span") for end in ("start", "end")]
        if edges and annotation.find("class[@id='Noun Phrase']") is not None:
            phrases[annotation.attrib["id"]] = min(edges), max(edges)
    vertices = {v.attrib["id"]: v.attrib["annotation"] for v in root.iter("vertex")}
    chains = defaultdict(list)
    for triple in root.iterfind(".//triple[@property='Coreferring strings']"):
        if phrase := phrases.get(vertices[triple.attrib["object"]]):
            chains[vertices[triple.attrib["subject"]]].append(phrase)
    return Record(
        read_text(text_file),
        id=path.stem,
        clusters=in_order(chains.values()),
        mentions=by_position(Entity(*phrase, "") for phrase in phrases.values()),
        place=str(path),
    )


def paragraphs(paper: Record) -> Iterator[Record]:
    """Those of an abstract's length or so, each with the links that lie within it."""
    for number, line in enumerate(re.finditer(r"[^\n]{400,}", paper.text)):
        first, last = line.span()
        clusters = (
            [(start - first, end - first) for start, end in cluster if first <= start < end <= last]
            for cluster in paper.clusters or ()
        )
        yield Record(
            line[0],
            id=f"{paper.id}-{number}",
            clusters=in_order(cluster for cluster in clusters if len(cluster) > 1),
            mentions=[
                Entity(mention.start - first, mention.end - first, "")
                for mention in paper.mentions or ()
                if first <= mention.start < mention.end <= last
            ],
            place=paper.place,
        )
