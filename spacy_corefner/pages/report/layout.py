"""Where each term lies on the map: near those that share its papers, and with its topic."""

import numpy
from numpy.typing import NDArray

from ...graph.query.topics import Map

Matrix = NDArray[numpy.float64]

# The map's width over its height, on a laptop.
_ASPECT = 1.45
_NEAREST = 10
_STEPS = 400
# The share of a term's pull that goes evenly to the terms of its own topic.
_TO_TOPIC = 0.4


def lay_out(found: Map) -> Matrix:
    """A row of x and y, from 0 to 1, for each node. The same map always gets the same places."""
    if not found.network.nodes:
        return numpy.zeros((0, 2))
    places = _embed(_affinities(found))
    # The longer axis lies across.
    places = (places - places.mean(0)) @ numpy.linalg.eigh(numpy.cov(places.T))[1][:, ::-1]
    return _spread(_to_unit(places))


def _affinities(found: Map) -> Matrix:
    nodes, topics = found.network.nodes, found.topic_of()
    rows = {node.id: row for row, node in enumerate(nodes)}
    alike = numpy.zeros((len(nodes), len(nodes)))
    for link in found.network.links:
        a, b = rows[link.source], rows[link.target]
        alike[a, b] = alike[b, a] = link.shared**2 / (nodes[a].documents * nodes[b].documents)
    numbers = numpy.array([topics[node.id].number for node in nodes])
    together = (numbers[:, None] == numbers) & ~numpy.eye(len(nodes), dtype=bool)
    alike *= numpy.where(together, 1, 0.4)
    alike *= alike >= numpy.sort(alike)[:, -_NEAREST:][:, :1]
    pull = (1 - _TO_TOPIC) * alike / alike.sum(1, keepdims=True)
    pull += _TO_TOPIC * together / numpy.maximum(together.sum(1, keepdims=True), 1)
    return (pull + pull.T) / (2 * pull.sum())


def _embed(pull: Matrix) -> Matrix:
    """The descent of t-SNE (van der Maaten and Hinton, 2008), on affinities that are given."""
    places = numpy.random.default_rng(0).normal(0, 0.01, (len(pull), 2))
    speed = numpy.zeros_like(places)
    for step in range(_STEPS):
        near = 1 / (1 + _distances(places) ** 2)
        numpy.fill_diagonal(near, 0)
        force = (pull * (4 if step < _STEPS // 4 else 1) - near / near.sum()) * near
        speed = 0.8 * speed + len(pull) / 5 * (force @ places - force.sum(1)[:, None] * places)
        places += speed
    return places


def _spread(places: Matrix) -> Matrix:
    """Crowded terms move apart and into the gaps, which leaves room for their labels."""
    # Labels are wide, so two terms need more room side by side than one above the other.
    box = numpy.array([_ASPECT / 2, 1])
    room = 1.1 * numpy.sqrt(box.prod() / len(places))
    places = places * box
    for _ in range(_STEPS // 4):
        apart = numpy.maximum(_distances(places), 1e-6)
        push = 0.15 * numpy.maximum(room - apart, 0) / apart
        numpy.fill_diagonal(push, 0)
        places += push.sum(1)[:, None] * places - push @ places
    return _to_unit(places)


def _distances(places: Matrix) -> Matrix:
    x, y = places.T
    return numpy.sqrt((x[:, None] - x) ** 2 + (y[:, None] - y) ** 2)


def _to_unit(places: Matrix) -> Matrix:
    low, high = places.min(0), places.max(0)
    return (places - (low + high) / 2) / numpy.maximum(high - low, 1e-6) + 0.5
