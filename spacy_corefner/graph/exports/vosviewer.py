"""The map as VOSviewer's JSON. VOSviewer lays it out, and keeps the topics as its clusters."""

import json
from typing import TextIO

from ...errors import CorefnerError
from ..query.topics import Map

_MOST_CLUSTERS = 1000
_TERMINOLOGY = {
    **{"item": "Term", "items": "Terms", "cluster": "Topic", "clusters": "Topics"},
    **{"link_strength": "Shared papers", "total_link_strength": "Total shared papers"},
}


def write_vosviewer(found: Map, file: TextIO) -> None:
    if len(found.topics) > _MOST_CLUSTERS:
        raise CorefnerError(
            f"VOSviewer takes {_MOST_CLUSTERS:,} topics, and this map has {len(found.topics):,}; "
            "give a lower --top or --resolution"
        )
    topics = found.topic_of()
    # A label is plain text. A description would be read as HTML, so there is none.
    items = [
        {
            **{"id": number, "label": node.name, "cluster": topics[node.id].number},
            "weights": {"Documents": node.documents},
            **({"scores": {"Avg. pub. year": round(node.year, 2)}} if node.year else {}),
        }
        for number, node in enumerate(found.network.nodes, 1)
    ]
    numbers = {node.id: number for number, node in enumerate(found.network.nodes, 1)}
    # VOSviewer turns counts into association strengths itself, and would do so a second time.
    links = [
        {
            **{"source_id": numbers[link.source], "target_id": numbers[link.target]},
            **{"strength": link.shared, "association_strength": round(link.strength, 4)},
        }
        for link in found.network.links
    ]
    clusters = [{"cluster": topic.number, "label": topic.name} for topic in found.topics]
    network = {"items": items, "links": links, "clusters": clusters}
    json.dump({"network": network, "config": {"terminology": _TERMINOLOGY}}, file)
    file.write("\n")
