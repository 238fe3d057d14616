"""Read what roberta-base knows of given names' genders into the package's table.

A logistic regression on the embeddings of a name's pieces learns the genders of the pronouns in
GAP's development set. It is linear, so it folds into one number for each piece and place.
"""

import argparse
import csv
from collections import defaultdict
from pathlib import Path

import numpy
from safetensors import safe_open
from scipy.optimize import minimize
from scipy.special import expit

from spacy_corefner.bundled import ROBERTA
from spacy_corefner.corpora.assets import Asset
from spacy_corefner.models.encoder.checkpoint import find_checkpoint
from spacy_corefner.text import genders

PENALTY = 0.5
# One direction for each of the table's columns, and one that they share.
COLUMNS = numpy.array([[1, 0, 0, 1], [0, 1, 0, 0.5], [0, 0, 1, 0.5]], dtype="float32")


def read_names(path: Path) -> tuple[dict[str, float], set[str]]:
    """The share of "she" for each name's first word, and the words that only end names."""
    seen, last = defaultdict(list), set()
    with path.open(encoding="utf8") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            for first, *rest in (row["A"].split(), row["B"].split()):
                if first.isalpha() and first.istitle():
                    seen[first].append(row["Pronoun"].lower() in ("she", "her", "hers"))
                last.update(filter(str.isalpha, rest[-1:]))
    return {name: numpy.mean(labels) for name, labels in seen.items()}, last - set(seen)


def fit(shares: dict[str, float]) -> numpy.ndarray:
    with safe_open(find_checkpoint(ROBERTA).weights, "np") as file:
        vectors = file.get_tensor("roberta.embeddings.word_embeddings.weight")
    vectors = vectors - vectors.mean(0)
    vectors /= numpy.linalg.norm(vectors, axis=1, keepdims=True)
    rows = numpy.array(
        [
            sum(numpy.kron(COLUMNS[column], vectors[i]) for i, column in genders.name_pieces(name))
            for name in shares
        ]
    )
    labels = numpy.array(list(shares.values()), dtype="float32")

    def loss(weights: numpy.ndarray) -> tuple[float, numpy.ndarray]:
        odds = rows @ weights.astype("float32")
        value = (numpy.logaddexp(0, odds) - labels * odds).sum() + PENALTY * weights @ weights / 2
        return value, rows.T @ (expit(odds) - labels) + PENALTY * weights

    weights = minimize(loss, numpy.zeros(rows.shape[1]), jac=True, method="L-BFGS-B").x
    return vectors @ (COLUMNS @ weights.reshape(4, -1)).T.astype("float32")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assets", type=Path)
    gap = Asset(parser.parse_args().assets, "gap")
    shares, surnames = read_names(gap.file("gap-development.tsv"))
    table = fit(shares | dict.fromkeys(sorted(surnames), 0.5))
    steps = (table / genders.STEP).round().clip(-127, 127).astype("int8")
    numpy.savez_compressed(genders.TABLE, odds=steps)
    held = read_names(gap.file("gap-test.tsv"))[0]
    new = [(genders.female_odds(n), share) for n, share in held.items() if n not in shares]
    right = [(odds > 0) == (share > 0.5) for odds, share in new if abs(odds) > genders.SURE]
    print(f"Of {len(new)} new names in GAP's test set, it is sure of {len(right)},", end=" ")
    print(f"and right about {numpy.mean(right):.1%} of those.")


if __name__ == "__main__":
    main()
