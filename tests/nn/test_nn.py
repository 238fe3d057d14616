import itertools
import math

import pytest
import torch

from spacy_corefner.nn.coref_layer import LAYERS, REGULARISERS
from spacy_corefner.nn.crf import CRF
from spacy_corefner.nn.reader import Dropout
from spacy_corefner.nn.vote import find_repeats, vote

TAGS = ["O", *(f"{part}-{label}" for label in "xy" for part in "BIES")]


def is_valid(path):
    inside = None
    for tag in (TAGS[i] for i in path):
        if (tag[0] in "IE") != (inside is not None) or (inside and tag[2] != inside):
            return False
        inside = tag[2] if tag[0] in "BI" else None
    return inside is None


def brute_force(crf, emissions):
    """Every valid path of one sentence, with its probability."""
    paths = list(filter(is_valid, itertools.product(range(len(TAGS)), repeat=len(emissions))))
    scores = [
        sum(emissions[i, tag] for i, tag in enumerate(path))
        + sum(crf.transitions[a, b] for a, b in itertools.pairwise(path))
        for path in paths
    ]
    return dict(zip(paths, torch.stack(scores).softmax(0).tolist(), strict=True))


@pytest.mark.parametrize("seed", range(4))
def test_crf_agrees_with_brute_force(seed):
    torch.manual_seed(seed)
    crf = CRF(2)
    crf.transitions.data.normal_()
    lengths = [3, 1, 4, 2]
    emissions = torch.randn(sum(lengths), len(TAGS)) * 2
    flat = crf.decode(emissions, lengths)
    tags, enter, leave = (a.split(lengths) for a in (flat, *crf.weigh(emissions, lengths, flat)))
    allowed, expected_loss = [], 0
    for n, sentence in enumerate(emissions.split(lengths)):
        paths = brute_force(crf, sentence)
        best = max(paths, key=paths.get)
        assert tuple(tags[n].tolist()) == best
        for i, j in itertools.combinations_with_replacement(range(len(best)), 2):
            share = sum(p for path, p in paths.items() if path[i : j + 1] == best[i : j + 1])
            assert (enter[n][i] + leave[n][j]).exp().item() == pytest.approx(share, rel=1e-3)
        # The first word's tag is unknown.
        allowed += [[True] * len(TAGS), *([t == tag for t in range(len(TAGS))] for tag in best[1:])]
        expected_loss -= math.log(sum(p for path, p in paths.items() if path[1:] == best[1:]))
    loss = crf.loss(emissions, lengths, torch.tensor(allowed))
    assert loss.item() == pytest.approx(expected_loss, abs=1e-3)


def test_crf_overrules_emissions_that_want_an_invalid_path():
    emissions = torch.zeros(3, len(TAGS))
    emissions[:, TAGS.index("I-x")] = 50
    tags = CRF(2).decode(emissions, [3])
    assert [TAGS[i] for i in tags] == ["B-x", "I-x", "E-x"]


def test_crf_loss_holds_on_a_long_sentence_that_the_model_gets_badly_wrong():
    emissions = torch.zeros(160, len(TAGS))
    emissions[:, TAGS.index("S-x")] = 60
    outside = (torch.arange(len(TAGS)) == 0).expand(160, -1)
    assert CRF(2).loss(emissions, [160], outside).item() == pytest.approx(160 * 60)


def test_coref_layer_is_equation_1():
    layer = LAYERS["equation1"](2)
    layer.mix.weight.data = torch.tensor([[1.0, 0, 0, 1], [0, 2, -1, 0]])
    layer.mix.bias.data = torch.tensor([0.0, 0.5])
    states = torch.tensor([[0.1, -0.4], [7, 7], [-0.3, -0.2]])
    # The cluster's maximum is (0.1, -0.2).
    expected = [[math.tanh(-0.1), math.tanh(-0.4)], [7, 7], [math.tanh(-0.5), math.tanh(0.0)]]
    output = layer(states, torch.tensor([0, 2]), torch.tensor([0, 0]))
    assert torch.allclose(output, torch.tensor(expected), atol=1e-6)


def test_equation_2_gives_a_cluster_one_state():
    states = torch.tensor([[1.0, -4], [7, 7], [-3, -2], [0, 1], [2, 0]])
    output = LAYERS["equation2"](2)(states, torch.tensor([0, 2, 3, 4]), torch.tensor([0, 0, 1, 1]))
    assert output.tolist() == [[1, -2], [7, 7], [1, -2], [2, 1], [2, 1]]


def test_attention_reads_a_words_own_cluster_and_no_other():
    torch.manual_seed(0)
    layer, states = LAYERS["attention"](4).eval(), torch.randn(6, 4)
    members, clusters = torch.tensor([0, 4, 1, 2, 5]), torch.tensor([0, 0, 1, 1, 1])
    changed = states.clone()
    changed[4] += 1
    moved = (layer(changed, members, clusters) != layer(states, members, clusters)).any(1)
    assert moved.nonzero().flatten().tolist() == [0, 4]


@pytest.mark.parametrize("layer", LAYERS)
@pytest.mark.parametrize("regulariser", REGULARISERS)
def test_without_clusters_nothing_changes(layer, regulariser):
    states, none = torch.randn(3, 4).requires_grad_(), torch.tensor([], dtype=torch.long)
    assert LAYERS[layer](4)(states, none, none).equal(states)
    loss = REGULARISERS[regulariser](states, none, none)
    loss.backward()
    assert loss == 0 and not states.grad.any()


def test_the_places_of_an_entity_vote_and_longer_entities_choose_first():
    # Bank of China, China, Bank of China, China, Oslo
    spellings = [0, 1, 2, 2, 0, 1, 2, 2, 3]
    repeats = list(find_repeats(spellings, [(3, 4), (0, 3), (8, 9)]))
    assert repeats == [[(0, 3), (4, 7)], [(3, 4), (7, 8)]]
    emissions = torch.arange(9.0)[:, None]
    assert vote(emissions, repeats, 0.5)[:, 0].tolist() == [1, 2, 3, 4, 3, 4, 5, 6, 8]


@pytest.mark.parametrize(
    ("name", "distance"),
    [
        ("cosine", lambda a, b: 1 - torch.cosine_similarity(a, b, dim=0)),
        ("euclidean", lambda a, b: (a - b).norm()),
    ],
)
def test_regulariser_sums_over_the_pairs_of_each_cluster(name, distance):
    torch.manual_seed(0)
    states = torch.randn(8, 5)
    pairs = [(0, 3), (0, 7), (3, 7), (2, 5)]
    expected = sum(distance(states[i], states[j]) for i, j in pairs)
    value = REGULARISERS[name](states, torch.tensor([0, 3, 7, 2, 5]), torch.tensor([0, 0, 0, 1, 1]))
    assert value.item() == pytest.approx(expected.item(), abs=1e-5)


def test_dropout_keeps_the_mean_and_varies_by_row():
    torch.manual_seed(0)
    dropout, ones = Dropout(0.3), torch.ones(500, 64)
    output = dropout(ones)
    assert (output == 0).float().mean().item() == pytest.approx(0.3, abs=0.03)
    assert output.mean().item() == pytest.approx(1, abs=0.04)
    assert len(output.unique(dim=0)) > 400
    assert dropout.eval()(ones) is ones
