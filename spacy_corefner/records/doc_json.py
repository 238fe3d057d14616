"""`doc._.corefner`: what `Doc.to_json` would lose, as plain data that `Doc.from_json` puts back."""

from typing import Any

from spacy.tokens import Doc

from ..errors import CorefnerError
from ..text.spans import covering
from .clusters import has_clusters, scored_clusters, write_clusters
from .concepts import get_concepts, has_concepts, set_concepts
from .links import Link, read_links, write_links

_VERSION = 1


def get_plain(doc: Doc) -> dict[str, Any]:
    clusters = [
        {"mentions": [[doc[s:e].start_char, doc[s:e].end_char] for s, e in cluster], "score": score}
        for cluster, score in scored_clusters(doc)
    ]
    return {
        "version": _VERSION,
        "ents": [
            {"start": e.start_char, "end": e.end_char, "score": e._.ner_score} for e in doc.ents
        ],
        "clusters": clusters if has_clusters(doc) else None,
        "links": [
            [list(mention), [[list(other), p] for other, p in antecedents]]
            for mention, antecedents in read_links(doc)
        ],
        "concepts": list(map(dict, get_concepts(doc))) if has_concepts(doc) else None,
    }


def set_plain(doc: Doc, plain: dict[str, Any]) -> None:
    if plain["version"] > _VERSION:
        raise CorefnerError("doc._.corefner: a newer spacy-corefner wrote this; upgrade to read it")
    for ent in plain["ents"]:
        covering(doc, (ent["start"], ent["end"]))._.ner_score = ent["score"]
    if plain["clusters"] is not None:
        spans = [[covering(doc, m) for m in cluster["mentions"]] for cluster in plain["clusters"]]
        bounds = [[(span.start, span.end) for span in cluster] for cluster in spans]
        write_clusters(doc, bounds, [cluster["score"] for cluster in plain["clusters"]])
    if plain.get("links"):
        write_links(doc, map(Link._make, plain["links"]))
    if plain["concepts"] is not None:
        set_concepts(doc, plain["concepts"])
