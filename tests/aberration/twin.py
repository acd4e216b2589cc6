"""The test written the slow and obvious way."""

from itertools import combinations, product

import numpy as np


def twin_ends(
    values, labellings, strata=None, direction="both", weights="sd", weight_floor=0.5, discount_variance=False
):
    """For each tested end, each labelling's score, and how far towards that end its cases lie."""
    n, labellings = len(values), np.atleast_2d(labellings).astype(float)
    strata = np.zeros(n) if strata is None else np.asarray(strata)
    cases = labellings[0].sum()
    z = (values - values.mean()) / values.std(ddof=1)
    if weights == "mad":
        deviations = np.abs(values - np.median(values))
        z = deviations / (1.4826 * np.median(deviations) or values.std(ddof=1))
    w = np.ones(n) if weights == "equal" else np.maximum(np.abs(z), weight_floor)
    steps = np.where(labellings, w / cases, -w / (n - cases))
    shares = np.array([labellings[0, strata == stratum].mean() for stratum in strata])
    steps -= w * (shares / cases - (1 - shares) / (n - cases))
    curves = {}
    for end, order in (("low", np.argsort(values)), ("high", np.argsort(-values))):
        curves[end], sums = {}, np.cumsum(steps[:, order], axis=1)
        for k in range(1, round(0.75 * n) + 1):
            if values[order[k - 1]] != values[order[k]]:
                variance = (n * (w[order[:k]] ** 2).sum() - w[order[:k]].sum() ** 2) / (cases * (n - cases) * (n - 1))
                curves[end][k] = sums[:, k - 1] / np.sqrt(variance)
    ends = []
    for end, other in (("low", "high"), ("high", "low")):
        if direction not in (end, "both") or not curves[end]:
            continue
        best = np.full(len(labellings), -np.inf)
        for k, score in curves[end].items():
            passed = [step for step in curves[other] if step <= k]
            discount = np.maximum(curves[other][passed[-1]], 0) if discount_variance and passed else 0
            best = np.maximum(best, score - discount)
        shifts = labellings @ (values - values.mean()) / values.std()
        ends.append((best, shifts if end == "high" else -shifts))
    return ends


def twin_scores(values, labellings, strata=None, **options):
    return np.max([scores for scores, _ in twin_ends(values, labellings, strata, **options)], axis=0)


def twin_p(values, is_case, labellings, strata=None, break_ties=True, **options):
    """The share of the labellings that reach the observed score; or at that score, its shift."""
    score, shift = max(
        (round(scores[0], 9), shifts[0]) for scores, shifts in twin_ends(values, is_case, strata, **options)
    )
    reached = [
        (scores > score + 1e-8) | ((scores > score - 1e-8) & ((shifts > shift - 1e-8) | (not break_ties)))
        for scores, shifts in twin_ends(values, labellings, strata, **options)
    ]
    return np.any(reached, axis=0).mean()


def all_labellings(is_case, strata=None):
    strata = np.zeros(len(is_case)) if strata is None else np.asarray(strata)
    choices = [
        combinations(np.flatnonzero(strata == each), is_case[strata == each].sum()) for each in np.unique(strata)
    ]
    cases = np.array([sum(chosen, ()) for chosen in product(*choices)])
    labellings = np.zeros((len(cases), len(is_case)), bool)
    np.put_along_axis(labellings, cases, True, axis=1)
    return labellings


def exact_p(values, is_case, strata=None, **options):
    return twin_p(values, is_case, all_labellings(is_case, strata), strata, **options)


def lattice_p(samples, cases, score):
    """With equal weights, one end and no ties: the exact chance to reach a score, by following the count of cases."""
    counts, chances, reached = np.arange(cases + 1), np.eye(cases + 1)[0], 0.0
    for k in range(1, round(0.75 * samples) + 1):
        to_case = chances * (cases - counts) / (samples - k + 1)
        chances = chances * np.maximum(samples - cases - (k - 1 - counts), 0) / (samples - k + 1)
        chances[1:] += to_case[:-1]
        variance = cases * (samples - cases) * k * (samples - k) / (samples**2 * (samples - 1))
        crossing = (counts - k * cases / samples) / np.sqrt(variance) >= score - 1e-9
        reached += chances[crossing].sum()
        chances[crossing] = 0
    return reached
