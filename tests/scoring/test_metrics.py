import json
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_corefner.corpora import conll2012
from spacy_corefner.scoring.metrics import CorefScore


def scored(key, response):
    score = CorefScore()
    score.add(key, response)
    return score


def groups(labels):
    found = {}
    for mention, label in labels.items():
        found.setdefault(label, []).append(mention)
    return list(found.values())


clusterings = st.dictionaries(st.integers(0, 11), st.integers(0, 4)).map(groups)


def test_a_worked_example():
    score = scored(["abc", "defg"], ["ab", "cd", "fghi"])
    assert (score.muc.recall, score.muc.precision) == pytest.approx((2 / 5, 2 / 5))
    assert (score.b3.recall, score.b3.precision) == pytest.approx((35 / 84, 1 / 2))
    assert (score.ceafe.recall, score.ceafe.precision) == pytest.approx((1.3 / 2, 1.3 / 3))
    assert (score.lea.recall, score.lea.precision) == pytest.approx((5 / 21, 1 / 3))
    assert score.conll.fscore == pytest.approx((2 / 5 + 5 / 11 + 0.52) / 3)


def test_lea_credits_a_singleton_only_against_a_singleton():
    score = scored(["a", "b", "cd"], ["a", "bcd"])
    assert (score.lea.recall, score.lea.precision) == pytest.approx((3 / 4, 2 / 4))


def test_documents_add_their_counts_and_share_no_mention():
    score = scored(["abc"], ["abc"])
    score.add(["ab"], [])
    assert (score.muc.recall, score.muc.precision) == pytest.approx((2 / 3, 1))


def test_nothing_scores_zero():
    assert scored([], [[]]).conll == (0, 0, 0)


@settings(derandomize=True, deadline=None, max_examples=80)
@given(clusterings, clusterings)
def test_ceafe_is_the_best_pairing_and_the_sides_are_symmetric(key, response):
    few, many = sorted((key, response), key=len)
    best = max(
        sum(2 * len({*a} & {*b}) / (len(a) + len(b)) for a, b in zip(few, chosen, strict=True))
        for chosen in permutations(many, len(few))
    )
    score, flipped = scored(key, response), scored(response, key)
    assert score.ceafe.recall * len(key) == pytest.approx(best)
    for name in ("muc", "b3", "ceafe", "lea"):
        assert getattr(score, name).recall == pytest.approx(getattr(flipped, name).precision)


def test_ceafe_on_one_chain_of_twenty_thousand_clusters():
    key = [(2 * i, 2 * i + 1) for i in range(20_000)]
    assert scored(key, [(a + 1, b + 1) for a, b in key]).ceafe.fscore == pytest.approx(0.5)


def test_the_reference_scorers_cases(shared_assets):
    folder = shared_assets / "scorer-cases"

    def clusters(name):
        (lines,) = conll2012.split_parts(folder / name)
        return conll2012.parse_part(folder / name, lines).clusters.values()

    cases = json.loads((folder / "expected.json").read_text())
    assert len(cases) == 36
    for name, case in cases.items():
        score = scored(clusters(case["key"]), clusters(name))
        for metric, ours in {"muc": score.muc, "bcub": score.b3, "ceafe": score.ceafe}.items():
            found = {"recall": ours.recall, "precision": ours.precision}
            assert found == pytest.approx(case[metric], abs=1e-6), (name, metric)
