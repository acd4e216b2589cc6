"""Against what aziztest and limma gave."""

import numpy as np
import pandas as pd
import pytest
from aberration.twin import twin_p
from support import ORACLES

from genomaly.aberration.enrichment import Labels, aberration_test, walks
from genomaly.aberration.frames import analyse_matrix
from genomaly.aberration.options import Options
from genomaly.aberration.walk import running_scores

INPUTS = dict(iter(pd.read_csv(ORACLES / "aberration/inputs.tsv.gz", sep="\t").groupby("variable")))
EXPECTED = pd.read_csv(ORACLES / "aberration/expected.tsv", sep="\t")
SETTINGS = {
    "default": {},
    "flatten0": {"weight_floor": 0},
    "mad": {"weights": "mad"},
    "rank": {"weights": "equal"},
    "uni_low": {"direction": "low"},
    "uni_high": {"direction": "high"},
    "novariance": {"discount_variance": True},
}


@pytest.mark.parametrize("row", list(EXPECTED.itertuples()), ids=lambda row: f"{row.variable}-{row.setting}")
def test_aziztest(row):
    x, y = INPUTS[row.variable].x.to_numpy(), INPUTS[row.variable].y.to_numpy()
    result = aberration_test(x, y, **SETTINGS[row.setting], exceedances=20)
    assert result.score == pytest.approx(row.es, abs=1e-8)
    if row.setting in ("default", "flatten0", "mad", "rank"):
        assert result.direction == ("low", "high")[row.direction - 1]
        assert result.cutoff == np.sort(x)[row.index - 1 if row.direction == 1 else -row.index]
        assert result.r == pytest.approx(row.oddcas, abs=1e-8)
        assert (result.aberrant_cases, result.aberrant_controls) == (row.ncas, row.index - row.ncas)
        assert result.is_aberrant(x).sum() == row.index


def distance(result, reached, drawn):
    """From a count of permutations, in combined standard errors."""
    p = reached / drawn
    return np.log(result.p / p) / np.hypot(np.sqrt((1 - p) / reached), result.log10_p_se * np.log(10))


@pytest.mark.parametrize(
    "row", list(EXPECTED.query("n_perm > 0").itertuples()), ids=lambda row: f"{row.variable}-{row.setting}"
)
def test_aziztests_p_values(row):
    x, y, options = INPUTS[row.variable].x.to_numpy(), INPUTS[row.variable].y.to_numpy(), SETTINGS[row.setting]
    counted, broken = (aberration_test(x, y, **options, break_ties=each, exceedances=5000) for each in (False, True))
    assert abs(distance(counted, row.n_ge_tol, row.n_perm)) < 3
    # By default only some of the permutations that tie count against the variable.
    assert distance(broken, row.n_ge_tol, row.n_perm) < 3
    assert distance(broken, row.n_ge_tol - row.n_tied, row.n_perm) > -3
    shuffled = np.random.default_rng(1).permuted(np.tile(y, (10_000, 1)), axis=1)
    assert abs(distance(broken, 10_000 * twin_p(x, y, shuffled, **options), 10_000)) < 3


def test_running_scores():
    curves = pd.read_csv(ORACLES / "aberration/curves.tsv.gz", sep="\t")
    for (variable, direction), curve in curves.groupby(["variable", "direction"]):
        labels = Labels.exchangeable(INPUTS[variable].y.to_numpy() == 1)
        [(walk, _)] = walks(INPUTS[variable].x.to_numpy()[None], labels, Options())
        np.testing.assert_allclose(running_scores(walk)[direction - 1], curve.es, atol=1e-8)


@pytest.mark.parametrize("matrix", ["hetero", "homo"])
@pytest.mark.parametrize("model", ["group", "group_age"])
def test_limma(matrix, model):
    values, samples, expected = (
        pd.read_csv(ORACLES / "limma" / name, sep="\t", index_col=0)
        for name in (f"{matrix}_matrix.tsv.gz", "samples.tsv", f"{matrix}_{model}_expected.tsv.gz")
    )
    covariates = samples[["age"]] if model == "group_age" else None
    table = analyse_matrix(values, samples.group, covariates, hidden_factors=0).set_index("feature").loc[expected.index]
    ours = table[["difference", "limma_t", "limma_p", "limma_q"]]
    np.testing.assert_allclose(ours, expected[["coef", "t", "p", "p_bh"]], rtol=1e-8)
