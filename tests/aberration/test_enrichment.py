"""The test of one variable, against a plain twin and exact tails."""

import math

import numpy as np
import pytest
from aberration.twin import all_labellings, exact_p, lattice_p, twin_scores
from scipy import stats

from genomaly.aberration.enrichment import Labels, _given_few_exceedances, aberration_test, enrichments, walks
from genomaly.aberration.kernels import draw_labels, lane_scores, mix_labels, observed_target, reaches, shuffle_samples
from genomaly.aberration.options import Options
from genomaly.aberration.splitting import lane_multipliers, split
from genomaly.errors import InputError

OPTIONS = [{}, {"direction": "high"}, {"weights": "mad"}, {"weights": "equal"}, {"discount_variance": True}]


def variable(seed, n):
    rng = np.random.default_rng(seed)
    return [rng.normal(size=n), rng.standard_t(2, n), rng.poisson(1.5, n) * 1.0][seed % 3], rng


def randomness(rng, lanes):
    return rng.integers(1 << 63, size=1, dtype=np.uint64), lane_multipliers(rng, lanes)


def drawn_labels(walk, rng, lanes):
    return draw_labels(walk, *randomness(rng, lanes))


@pytest.mark.parametrize("seed", range(30))
def test_scores_in_and_out_of_lanes_are_the_twins(seed):
    x, rng = variable(seed, 30 + seed)
    y, strata, options = rng.permutation(len(x)) < 12, rng.integers(1 + 2 * (seed % 2), size=len(x)), OPTIONS[seed % 5]
    result = aberration_test(x, y, strata=strata, exceedances=20, **options)
    assert result.score == pytest.approx(twin_scores(x, y, strata, **options)[0], abs=1e-10)
    assert result.is_aberrant(x)[y].mean() == result.r
    [(walk, order)] = walks(x[None], Labels(y, strata), Options(**options))
    labels = drawn_labels(walk, rng, 64)
    scores = np.maximum(lane_scores(walk, 0, labels), lane_scores(walk, 1, labels))
    np.testing.assert_allclose(scores, twin_scores(x[order], labels.T, strata[order], **options), atol=1e-5)


def test_every_labelling_within_strata_is_drawn_equally_often():
    y, strata, rng = np.arange(9) < 4, np.arange(9) % 2, np.random.default_rng(1)
    [(walk, _)] = walks(np.arange(9.0)[None], Labels(y, strata), Options())
    drawn = np.concatenate([drawn_labels(walk, rng, 256).T for _ in range(200)])
    distinct, counts = np.unique(drawn, axis=0, return_counts=True)
    assert np.array_equal(distinct, np.unique(all_labellings(y, strata), axis=0))
    assert 0.001 < stats.chisquare(counts).pvalue < 0.999


def test_shuffled_samples_give_every_labelling_equally_often_whatever_came_before():
    y, strata, rng = np.arange(7) < 4, np.arange(7) % 2, np.random.default_rng(2)
    [(walk, _)] = walks(np.arange(7.0)[None], Labels(y, strata), Options())
    labels, (state, _), drawn = drawn_labels(walk, rng, 64), randomness(rng, 64), []
    for _ in range(20_000):
        shuffle_samples(walk, state, labels)
        drawn.append(labels[:, 5].copy())
    distinct, codes = np.unique(drawn, axis=0, return_inverse=True)
    assert np.array_equal(distinct, np.unique(all_labellings(y, strata), axis=0))
    pairs = np.bincount(codes[::2] * len(distinct) + codes[1::2], minlength=len(distinct) ** 2)
    assert 0.001 < stats.chisquare(pairs).pvalue < 0.999


@pytest.mark.parametrize("seed", range(10))
def test_mixing_leads_from_one_labelling_to_all_above_the_level_equally_often(seed):
    (x, rng), end, options = variable(seed, 14), seed % 2, OPTIONS[seed % 5] | {"direction": "both"}
    y, strata = np.arange(14) < 6, np.arange(14) % (1 + seed // 5)
    [(walk, order)] = walks(x[None], Labels(y, strata), Options(**options))
    everyone = all_labellings(y, strata)[:, order]
    exact = twin_scores(x[order], everyone, strata[order], **options | {"direction": ("low", "high")[end]})
    level = np.sort(exact)[-150] - 1e-4
    labels = np.repeat(everyone[exact.argmax(), :, None].astype(np.uint8), 64, axis=1)
    scores, source, drawn = lane_scores(walk, end, labels), randomness(rng, 64), []
    for _ in range(150):
        mix_labels(walk, end, labels, scores, level, 60, *source)
        drawn.append(labels.T.copy())
    distinct, counts = np.unique(np.concatenate(drawn), axis=0, return_counts=True)
    assert np.array_equal(distinct, np.unique(everyone[exact > level], axis=0))
    assert stats.chisquare(counts).pvalue > 0.001
    assert np.array_equal(scores, lane_scores(walk, end, labels))


def p_of_every_labelling(x, cases, break_ties):
    everyone = all_labellings(np.arange(len(x)) < cases)
    [(walk, order)] = walks(x[None], Labels.exchangeable(everyone[0]), Options())
    labels = np.ascontiguousarray(everyone[:, order].T, np.uint8)
    scores, p = [lane_scores(walk, end, labels) for end in (0, 1)], []
    for lane in range(len(everyone)):
        target = observed_target(walk._replace(labels=labels[:, [lane]].copy()), break_ties)
        p.append(np.mean(reaches(walk, 0, labels, scores[0], target) | reaches(walk, 1, labels, scores[1], target)))
    return everyone, np.array(p)


@pytest.mark.parametrize("cases", [3, 21])
@pytest.mark.parametrize("shape", [stats.norm(), stats.t(3), stats.beta(0.5, 0.5)], ids=["normal", "t", "U"])
def test_over_all_labellings_of_unbalanced_groups_p_is_exactly_uniform(shape, cases):
    x = shape.rvs(24, random_state=cases)
    everyone, p = p_of_every_labelling(x, cases, True)
    uniform = np.arange(1, len(p) + 1) / len(p)
    np.testing.assert_array_equal(np.sort(p), uniform)
    assert (np.sort(p_of_every_labelling(x, cases, False)[1]) - uniform).max() > 0.02
    assert p[::100] == pytest.approx([exact_p(x, y) for y in everyone[::100]], abs=1e-12)


def test_over_all_labellings_of_tied_values_p_is_never_too_small():
    x = np.random.default_rng(1).poisson(1.5, 24) * 1.0
    everyone, p = p_of_every_labelling(x, 3, True)
    assert (np.sort(p) >= np.arange(1, len(p) + 1) / len(p)).all()
    assert p[::100] == pytest.approx([exact_p(x, y) for y in everyone[::100]], abs=1e-12)


def test_splitting_agrees_with_full_enumeration():
    deviations = []
    for seed in range(15):
        x, rng = variable(seed, 18)
        strata, options = np.arange(18) % (1 + seed % 2), OPTIONS[seed % 5]
        labellings = all_labellings(np.arange(18) < 8, strata)
        y = labellings[np.argsort(-twin_scores(x, labellings, strata, **options))[seed % 4]]
        result = aberration_test(x, y, strata=strata, exceedances=20, **options)
        [(walk, _)] = walks(x[None], Labels(y, strata), Options(**options))
        end, target = int(result.direction == "high"), observed_target(walk, True)
        p, errors = np.array([split(walk, end, target, 512, 1e-50, rng) for _ in range(10)]).T
        deviations.append(np.log10(p / exact_p(x, y, strata, **options)) / errors)
    assert np.abs(np.mean(deviations, axis=1)).max() < 1.2  # no variable is biased
    assert 0.8 < np.sqrt(np.mean(np.square(deviations))) < 1.25
    assert np.mean(np.abs(deviations) < 3) >= 0.98


def test_a_binary_variable_reaches_fishers_exact_tail_past_1e_20():
    y = np.arange(200) < 100
    x = (np.arange(200) < 80) * 1.0
    x[-8:] = 1
    result = aberration_test(x, y, direction="high", exceedances=200)
    exact = stats.hypergeom.sf(79, 200, 100, 88)
    assert exact < 1e-20
    assert result.p_method == "splitting"
    assert abs(np.log10(result.p / exact)) < 3 * result.log10_p_se < 1


@pytest.mark.parametrize(("samples", "cases", "shifted"), [(300, 150, 90), (300, 20, 17), (400, 5, 4)])
def test_splitting_agrees_with_a_count_of_paths_also_with_few_cases(samples, cases, shifted):
    x = np.random.default_rng(cases).normal(size=samples) + 4 * (np.arange(samples) < shifted)
    options = {"direction": "high", "weights": "equal", "break_ties": False, "exceedances": 100}
    runs = [aberration_test(x, np.arange(samples) < cases, seed=seed, **options) for seed in range(8)]
    exact = lattice_p(samples, cases, runs[0].score)
    assert exact < 1e-5
    assert 0.3 < np.sqrt(np.mean([(np.log10(run.p / exact) / run.log10_p_se) ** 2 for run in runs])) < 1.8


def test_p_is_uniform_where_permutations_hand_over_to_splitting():
    rng, drawn, error = np.random.default_rng(1), 50_000, 0.08
    true = rng.uniform(0, 2e-3, 400_000)
    spread = error * np.log(10)
    reached, estimates = rng.poisson(true * drawn), true * rng.lognormal(spread**2 / 2, spread, len(true))
    p = np.array([_given_few_exceedances(each, error, 20, drawn) for each in estimates[reached < 20]])
    assert stats.kstest(p, stats.uniform(0, 20 / drawn).cdf).statistic < 0.01
    assert _given_few_exceedances(1e-30, 0.3, 20, drawn) == pytest.approx(1e-30, rel=1e-9, abs=0)


def test_a_p_below_the_smallest_is_a_bound_and_never_zero():
    result = aberration_test(np.arange(200.0), np.arange(200) < 100, smallest_p=1e-12, exceedances=20)
    assert (result.p, result.p_method) == (1e-12, "bound")
    assert math.isnan(result.log10_p_se)


def test_inflation_divides_log_p_and_leaves_the_smallest_p_where_it_is():
    y, options = np.arange(200) < 100, Options(smallest_p=1e-12)
    values = np.random.default_rng(1).normal(size=(3, 200)) + np.outer([0, 0.7, 5], y)
    plain, inflated = (
        [each.p for each in enrichments(values, Labels(y, np.zeros(200, int), inflation), options, range(3))]
        for inflation in (1, 1.25)
    )
    assert np.log10(inflated) == pytest.approx([*np.log10(plain[:2]) / 1.25, -12], abs=0.01)


def test_a_missing_value_leaves_its_sample_out():
    x, rng = variable(0, 80)
    y, gaps = np.arange(80) < 40, rng.random(80) < 0.3
    with_gaps, without = aberration_test(np.where(gaps, np.nan, x), y), aberration_test(x[~gaps], y[~gaps])
    assert with_gaps.score == pytest.approx(without.score)
    assert with_gaps[1:] == without[1:]


def test_the_order_of_tied_samples_changes_no_score():
    x, rng = variable(2, 60)
    y, order = np.arange(60) < 30, rng.permutation(60)
    assert aberration_test(x, y)[:8] == pytest.approx(aberration_test(x[order], y[order])[:8])


@pytest.mark.parametrize("cases", [60, 8])
def test_early_stopping_holds_its_level(cases):
    rng = np.random.default_rng(3)
    labels = Labels.exchangeable(np.arange(120) < cases)
    p = np.array([each.p for each in enrichments(rng.standard_t(3, (8000, 120)), labels, Options(), range(8000))])
    for level in (0.8, 0.3, 0.1, 0.05, 0.01):
        fewest, most = stats.binom.ppf([0.001, 0.999], len(p), level)
        assert fewest <= (p <= level).sum() <= most


@pytest.mark.parametrize(
    ("values", "is_case", "options", "message"),
    [
        ([1, 2, 3, 4], [1, 1, 0], {}, "each of the 4 samples"),
        ([1, 2, 3, 4], [1, 2, 1, 2], {}, "True or False"),
        ([1, 2, 3, 4], ["a", "a", "b", "b"], {}, "True or False"),
        ([1, 2, 3, 4], [1, 0, 0, 0], {}, "at least 2 cases"),
        ([1, 2, np.inf, 4], [1, 1, 0, 0], {}, "finite"),
        ([0.1] * 6, [1, 1, 1, 0, 0, 0], {}, "tied"),
        ([1, np.nan, 3, 4], [1, 1, 0, 0], {}, "too few values"),
        ([1, 2, 3, 4], [1, 1, 0, 0], {"direction": "up"}, "both, low or high"),
    ],
)
def test_unusable_input_is_refused(values, is_case, options, message):
    with pytest.raises(InputError, match=message):
        aberration_test(values, is_case, **options)
