import tomllib

import numpy as np

from build_scripts.fit_leaning import examples, fit
from yuu_shell.orchestrator.relevance import LEANING


def test_the_stored_leaning_is_the_one_that_the_examples_give():
    vectors, labels = examples()
    (weights, offset), stored = fit(vectors, labels), tomllib.loads(LEANING.read_text())

    # The quantised model's meanings differ a little from one processor to another.
    difference = (vectors @ weights + offset) - (vectors @ stored["weights"] + stored["offset"])
    assert np.abs(difference).max() < 0.15, "Run build_scripts/fit_leaning.py"
