"""Counts, covariates, hidden factors and the null that goes with them."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from genomaly.aberration.adjustment import Adjustment
from genomaly.aberration.counts import apparent_scale, size_factors
from genomaly.aberration.enrichment import Labels
from genomaly.aberration.factors import fit_adjustment
from genomaly.aberration.features import enrichment_columns
from genomaly.aberration.frames import analyse_matrix
from genomaly.aberration.options import Options
from genomaly.aberration.regression import design_matrix, group_effects, orthonormal, regress
from genomaly.aberration.strata import null_labels
from genomaly.errors import InputError
from genomaly.stats.rank_sum import rank_sum_p


def test_regression_with_gaps_is_least_squares_on_the_samples_present():
    rng = np.random.default_rng(1)
    covariates, y = {"age": rng.normal(size=40), "batch": np.repeat(list("abcd"), 10)}, np.arange(40) % 2 == 0
    values = np.where(rng.random((6, 40)) < 0.15, np.nan, rng.normal(size=(6, 40)))
    values[0, :10], values[1] = np.nan, rng.normal(size=40)  # a whole batch missing, and nothing missing
    design = design_matrix(covariates, 40)
    fit = regress(values, orthonormal(design), y)
    effects = group_effects(fit)
    for row, present in enumerate(~np.isnan(values)):
        x, own = values[row, present], design[present]
        np.testing.assert_allclose(fit.residuals[row, present], x - own @ np.linalg.lstsq(own, x)[0], atol=1e-9)
        full = np.column_stack([own, y[present]])
        coefficients, _, rank, _ = np.linalg.lstsq(full, x)
        variance = ((x - full @ coefficients) ** 2).sum() / (len(x) - rank)
        ours = [effects[name][row] for name in ("difference", "variance", "df")]
        assert ours == pytest.approx([coefficients[-1], variance, len(x) - rank])


def test_wilcoxon_is_scipys_with_ties_and_gaps():
    rng = np.random.default_rng(2)
    values = np.vstack([rng.poisson(2, (10, 50)), rng.normal(size=(10, 50))])
    values[rng.random(values.shape) < 0.1] = np.nan
    y = np.arange(50) < 20
    expected = stats.mannwhitneyu(values[:, y], values[:, ~y], axis=1, nan_policy="omit", method="asymptotic").pvalue
    np.testing.assert_allclose(rank_sum_p(values, y), expected)


@pytest.mark.parametrize("samples", [58, 300])
@pytest.mark.parametrize("planted", [0, 3])
def test_auto_finds_the_planted_factors_and_no_more(samples, planted):
    rng = np.random.default_rng(samples)
    factors = rng.normal(size=(planted, samples))
    values = rng.standard_t(5, (1500, samples)) + rng.normal(0, 0.5, (1500, planted)) @ factors
    adjustment = fit_adjustment(values, {}, "auto", None)
    assert adjustment.factors.shape[1] == planted
    left = factors - factors @ adjustment.basis @ adjustment.basis.T
    assert (left**2).sum() <= 0.02 * (factors**2).sum()


def test_gaps_in_one_group_make_no_factor_and_hide_none():
    rng = np.random.default_rng(1)
    factor = rng.normal(size=200)
    values = rng.normal(size=(2000, 200)) + rng.normal(0, 0.5, (2000, 1)) * factor
    values[:, :100][rng.random((2000, 100)) < 0.5] = np.nan
    [found] = fit_adjustment(values, {}, "auto", None).factors.T
    assert abs(np.corrcoef(found, factor)[0, 1]) > 0.995


def test_factors_of_one_group_leave_it_as_much_spread_as_the_other():
    rng, varied = np.random.default_rng(2), np.arange(200) < 100
    values = rng.normal(size=(2000, 200)) + rng.normal(0, 0.5, (2000, 15)) @ (rng.normal(size=(15, 200)) * varied)
    adjusted, _ = fit_adjustment(values, {}, "auto", None).apply(values, varied)
    assert adjusted[:, varied].var(axis=1).mean() == pytest.approx(adjusted[:, ~varied].var(axis=1).mean(), rel=0.02)


def test_factors_of_one_group_inflate_the_variance_of_its_spread_as_much_as_is_allowed_for():
    rng, y = np.random.default_rng(3), np.arange(60) < 30
    factors = np.linalg.qr(np.column_stack([y, ~y, rng.normal(size=(60, 10)) * ~y[:, None]]))[0][:, 2:]
    adjustment = Adjustment(None, np.column_stack([np.full(60, 60**-0.5), factors]), np.ones(10))
    z = adjustment.apply(rng.normal(size=(100_000, 60)), y)[0]
    squares = z**2 - (z**2).mean(axis=0)
    shuffled = rng.permuted(np.tile(y, (len(z), 1)), axis=1)
    true, null = (np.var((squares * (labels - 0.5)).sum(axis=1)) for labels in (y, shuffled))
    assert true / null > 1.15
    assert null_labels(y, {}, adjustment)[0].inflation - 1 == pytest.approx(0.37 * (true / null - 1), rel=0.15)


def test_size_factors_recover_the_depths():
    rng = np.random.default_rng(3)
    depths = np.exp(rng.normal(0, 0.7, 30))
    counts = rng.poisson(np.exp(rng.normal(3, 2, (800, 1))) * depths).astype(float)
    np.testing.assert_allclose(size_factors(counts), depths / stats.gmean(depths), rtol=0.05)
    scales = [apparent_scale(each) for each in (counts, counts * 1.01, np.log2(counts + 1), counts % 3)]
    assert scales == ["counts", "unlogged", "", ""]


def test_a_confounded_covariate_fools_a_free_shuffle_of_sparse_counts_but_not_the_strata():
    rng = np.random.default_rng(4)
    age = rng.normal(size=200)
    y, values = rng.random(200) < 1 / (1 + np.exp(-2 * age)), rng.poisson(0.15, (1000, 200)).astype(float)
    adjusted, _ = fit_adjustment(values, {"age": age}, 0, None).apply(values[:100], y)
    free = enrichment_columns(adjusted, Labels.exchangeable(y), Options(exceedances=20, smallest_p=1e-6), range(100))
    assert np.mean(free["p"] < 0.01) > 0.2
    table = analyse_matrix(values, y, {"age": age})
    assert np.mean(table.p < 0.01) < 0.02
    assert table.q.min() > 0.1


def test_matched_pairs_keep_their_level():
    rng = np.random.default_rng(5)
    pair = np.arange(80) // 2
    values = rng.normal(size=(2000, 80)) + 2 * rng.normal(size=(2000, 40))[:, pair]
    table = analyse_matrix(values, np.arange(80) % 2, {"pair": pd.Categorical(pair)}, hidden_factors=0)
    assert 0.03 < np.mean(table.p <= 0.05) < 0.065


def test_both_groups_are_tested_as_each_would_be_alone():
    rng = np.random.default_rng(6)
    values, y = rng.normal(size=(30, 200)), np.arange(200) < 100
    values[3, :25] += 5
    values[7, -25:] -= 5
    table = analyse_matrix(values, y, aberrant_in="both")
    top = table.head(2).sort_values("row")
    assert top[["feature", "aberrant_in", "direction"]].values.tolist() == [
        ["3", "cases", "high"],
        ["7", "controls", "low"],
    ]
    assert top.aberrant_controls.iloc[1] / 100 == top.r.iloc[1] == pytest.approx(0.25, abs=0.05)
    swapped = analyse_matrix(values, ~y).sort_values("row")
    np.testing.assert_allclose(table[table.aberrant_in == "controls"].sort_values("row").score, swapped.score)


def test_features_that_cannot_be_tested_say_why_and_count_as_no_test():
    rng = np.random.default_rng(7)
    batch, y = np.arange(40) // 20, np.arange(40) % 2 == 0
    values = np.vstack(
        [rng.normal(size=40), np.full(40, 0.1), np.full(40, np.nan), np.where(y, np.nan, 1), 3.3 * batch]
    )
    table = analyse_matrix(values, y, {"batch": batch.astype(str)})
    assert table.p_method.tolist() == ["permutation", "tied", "too few values", "too few values", "tied"]
    assert table.q[0] == table.p[0]
    assert table.loc[1:, ["p", "q", "limma_p", "wilcoxon_p"]].isna().all(axis=None)


def test_series_are_matched_to_the_columns_by_name():
    matrix = pd.DataFrame(np.random.default_rng(8).normal(size=(3, 20)), columns=[f"s{i}" for i in range(20)])
    groups = pd.Series(np.arange(20) < 7, matrix.columns)
    assert analyse_matrix(matrix, groups[::-1]).equals(analyse_matrix(matrix, groups.to_numpy()))
    with pytest.raises(InputError, match="missing for s0"):
        analyse_matrix(matrix, groups[1:])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"covariates": {"site": list("aaaaabbbbb")}}, "tell the cases from the controls exactly"),
        ({"covariates": {"id": list("abcdefghij")}}, "degrees of freedom"),
        ({"hidden_factors": 30}, "allow 6 at most"),
        ({"transform": "log2"}, "negative"),
    ],
)
def test_an_impossible_adjustment_is_refused(settings, message):
    with pytest.raises(InputError, match=message):
        analyse_matrix(np.random.default_rng(9).normal(size=(50, 10)), np.arange(10) < 5, **settings)
