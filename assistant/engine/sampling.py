"""Choosing the next token."""

from collections.abc import Mapping

import numpy as np

MIN_P = 0.1
_CERTAIN = 1000.0  # logits


def sample(logits: np.ndarray, temperature: float, bias: Mapping[int, float], random: np.random.Generator) -> int:
    if bias:
        logits = logits.copy()
        logits[list(bias)] += list(bias.values())
    if temperature == 0:
        return int(logits.argmax())
    likely = np.flatnonzero(logits >= logits.max() + np.log(MIN_P))
    return int(likely[(logits[likely] / temperature + random.gumbel(size=len(likely))).argmax()])


def majority_bias(logits: np.ndarray, token: int) -> dict[int, float]:
    """Forces the token if it is likelier than not, and else bars it."""
    chances = np.exp(logits - logits.max())
    return {token: _CERTAIN if chances[token] > chances.sum() / 2 else -_CERTAIN}
