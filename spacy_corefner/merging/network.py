"""The network that scores two names: one hidden layer, in NumPy, so that a graph needs no Thinc."""

from collections.abc import Callable, Mapping

import numpy as np

WEIGHTS = ("hidden.W", "hidden.b", "output.W", "output.b")
Backprop = Callable[[np.ndarray], tuple[np.ndarray, dict[str, np.ndarray]]]


def log_odds(
    weights: Mapping[str, np.ndarray], features: np.ndarray, dropout: np.ndarray | float = 1.0
) -> tuple[np.ndarray, Backprop]:
    """(pairs, 1), and a function from their gradient to those of the features and the weights.

    `dropout` multiplies the hidden layer.
    """
    w1, b1, w2, b2 = (weights[name] for name in WEIGHTS)
    hidden = np.maximum(features @ w1.T + b1, 0) * dropout

    def backprop(d_output: np.ndarray) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        d_hidden = d_output @ w2 * dropout * (hidden > 0)
        gradients = d_hidden.T @ features, d_hidden.sum(0), d_output.T @ hidden, d_output.sum(0)
        return d_hidden @ w1, dict(zip(WEIGHTS, gradients, strict=True))

    return hidden @ w2.T + b2, backprop


def probability(logits: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(logits / 2)) / 2
