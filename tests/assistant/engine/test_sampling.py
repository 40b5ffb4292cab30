import numpy as np

from assistant.engine.sampling import majority_bias, sample


def test_a_token_that_leads_but_is_unlikely_loses_by_majority():
    for chances, first in (([0.4, 0.35, 0.25], 1), ([0.6, 0.3, 0.1], 0)):
        logits = np.log(chances)
        assert sample(logits, 0, majority_bias(logits, 0), np.random.default_rng(0)) == first
