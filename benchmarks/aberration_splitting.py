"""Multilevel splitting against full enumeration, 1e8 plain permutations and exact tails.

python benchmarks/aberration_splitting.py

Each line has 100 runs with default settings. z is the distance from the reference in combined standard errors.
"""

import sys

import numpy as np
from measure import ROOT, print_table
from scipy import stats

from genomaly.aberration.enrichment import Labels, aberration_test, walks
from genomaly.aberration.kernels import LANES, count_exceedances, observed_target
from genomaly.aberration.options import Options
from genomaly.aberration.splitting import lane_multipliers

sys.path.append(str(ROOT / "tests"))
from aberration.twin import exact_p, lattice_p

RUNS, PERMUTATIONS = 100, 100_000_000


def compared(name, reference, reference_error, values, is_case, **settings):
    runs = [aberration_test(values, is_case, seed=seed, exceedances=100, **settings) for seed in range(RUNS)]
    assert {run.p_method for run in runs} == {"splitting"}
    logs, errors = np.log10([run.p for run in runs]), np.array([run.log10_p_se for run in runs])
    z = (logs - np.log10(reference)) / np.hypot(errors, reference_error)
    return {
        "variable": name,
        "reference": f"{reference:.2g}",
        "splitting": f"{10 ** logs.mean():.2g}",
        "stated error": f"{errors.mean():.2f}",
        "spread": f"{logs.std(ddof=1):.2f}",
        "runs beyond 3 errors": int((np.abs(z) > 3).sum()),
    }


def enumerated(rng):
    for name, values, cases in (("Gaussian", rng.normal(size=20), 10), ("t(2)", rng.standard_t(2, 32), 5)):
        is_case = np.isin(stats.rankdata(-values), [*range(1, cases), cases + 1])
        yield compared(f"{name}, {cases} of {len(values)}; enumerated", exact_p(values, is_case), 0, values, is_case)


def permuted(rng):
    for name, values, cases, strata in (
        ("Gaussian", rng.normal(size=500), 250, 1),
        ("t(3)", rng.standard_t(3, 200), 30, 1),
        ("U-shaped, 5 strata", rng.beta(0.3, 0.3, 200), 100, 5),
        ("Poisson", rng.poisson(1, 200).astype(float), 100, 1),
    ):
        labels = Labels(np.arange(len(values)) < cases, np.arange(len(values)) % strata)
        for sample in range(cases):  # plant until p is near 1e-6
            values[sample] += np.ceil(2 * values.std())
            if aberration_test(values, labels.is_case, strata=labels.strata, exceedances=50).p < 2e-6:
                break
        [(walk, _)] = walks(values[None], labels, Options())
        state = np.array([cases], np.uint64)
        target, multipliers = observed_target(walk, True), lane_multipliers(rng, LANES)
        reached, drawn = count_exceedances(walk, target, state, multipliers, PERMUTATIONS, PERMUTATIONS)
        name = f"{name}, {cases} of {len(values)}; 1e8 permutations"
        yield compared(name, reached / drawn, reached**-0.5 / np.log(10), values, labels.is_case, strata=labels.strata)


def exact():
    for in_cases in (74, 95):
        values = np.r_[np.arange(100) < in_cases, np.arange(100) < 9].astype(float)
        tail = stats.hypergeom.sf(in_cases - 1, 200, 100, in_cases + 9)
        yield compared(
            "binary, 100 of 200; Fisher's exact test", tail, 0, values, np.arange(200) < 100, direction="high"
        )


def counted_paths(rng):
    options = {"direction": "high", "weights": "equal", "break_ties": False}
    for samples, cases, shifted in ((500, 250, 110), (500, 250, 160), (500, 30, 24), (1000, 6, 5)):
        values, is_case = rng.normal(size=samples) + 3.5 * (np.arange(samples) < shifted), np.arange(samples) < cases
        tail = lattice_p(samples, cases, aberration_test(values, is_case, exceedances=20, **options).score)
        yield compared(f"equal weights, {cases} of {samples}; all paths counted", tail, 0, values, is_case, **options)


if __name__ == "__main__":
    generator = np.random.default_rng(1)
    print_table([*enumerated(generator), *permuted(generator), *exact(), *counted_paths(generator)])
