"""Are the p-values of aberration enrichment right under the null, with default settings?

python benchmarks/aberration_null.py [simulated] [confounded] [real]

`confounded:ties` runs only the scenarios with that word in their name.
Each scenario is many independent studies. The standard error comes from the spread between them, since the features of
one study share its labels.
"""

import sys

import numpy as np
from aberration_data import real_studies
from measure import print_table
from threadpoolctl import threadpool_limits

from genomaly.aberration.enrichment import Labels
from genomaly.aberration.factors import fit_adjustment, sample_sizes
from genomaly.aberration.features import enrichment_columns, feature_seeds
from genomaly.aberration.frames import analyse_matrix
from genomaly.aberration.options import Options
from genomaly.aberration.strata import null_labels

LEVELS = (0.8, 0.5, 0.05, 0.01, 0.001, 0.0001)
STUDIES, FEATURES, SAMPLES = 300, 1000, 200
SHAPE = (FEATURES, SAMPLES)
NOISE = {
    "Gaussian": lambda rng: rng.normal(size=SHAPE),
    "t(3)": lambda rng: rng.standard_t(3, SHAPE),
    "U-shaped": lambda rng: rng.beta(0.2, 0.2, SHAPE),
    "ties": lambda rng: rng.poisson(rng.uniform(0.1, 2, (FEATURES, 1)), SHAPE).astype(float),
}


def rates(studies):
    shares = np.array([[np.mean(p[~np.isnan(p)] <= level) / level for level in LEVELS] for p in studies])
    errors = shares.std(axis=0, ddof=1) / np.sqrt(len(shares))
    return {
        f"p ≤ {level}": f"{m:.2f} ± {e:.2f}" for level, m, e in zip(LEVELS, shares.mean(axis=0), errors, strict=True)
    }


def freely_shuffled(values, is_case, covariates):
    """The paper's way: regress, then shuffle all labels."""
    adjusted, _ = fit_adjustment(values, covariates, "auto", None).apply(values, is_case)
    seeds = feature_seeds(map(str, range(len(values))), 1, "free")
    return enrichment_columns(adjusted, Labels.exchangeable(is_case), Options(exceedances=20, smallest_p=1e-6), seeds)[
        "p"
    ]


def unconfounded(noise, cases=100, missing=0.0):
    def study(rng):
        values, is_case = NOISE[noise](rng), np.arange(SAMPLES) < cases
        values[(rng.random(SHAPE) < missing) & is_case] = np.nan
        return values, is_case, {}

    return study


def confounded(noise, kind, log_odds=0.0, samples=SAMPLES):
    def study(rng):
        cause = rng.normal(size=SAMPLES)
        if kind == "batch":
            cause = rng.integers(4, size=SAMPLES) - 1.5
        is_case = rng.random(SAMPLES) < 1 / (1 + np.exp(-log_odds - 1.5 * cause))
        values = NOISE[noise](rng) * (np.exp(0.4 * cause) if kind in ("batch", "spread") else 1)
        values += (rng.random((FEATURES, 1)) < 0.5) * rng.normal(0, 0.5, (FEATURES, 1)) * cause
        covariates = {"cause": cause.astype(str) if kind == "batch" else cause} if kind != "hidden" else {}
        if kind == "ten":
            covariates |= {f"other {number}": rng.normal(size=SAMPLES) for number in range(9)}
        return values[:, :samples], is_case[:samples], {name: each[:samples] for name, each in covariates.items()}

    return study


def varied_controls(rng):
    is_case = np.arange(SAMPLES) < SAMPLES // 2
    factors = rng.normal(size=(10, SAMPLES)) * ~is_case
    return NOISE["Gaussian"](rng) + rng.normal(0, 0.5, (FEATURES, 10)) @ factors, is_case, {}


def pairs(rng):
    pair = np.arange(SAMPLES) // 2
    values = NOISE["t(3)"](rng) + rng.normal(size=(FEATURES, SAMPLES // 2))[:, pair]
    return values, np.arange(SAMPLES) % 2 == 0, {"pair": pair.astype(str)}


SCENARIOS = {
    "simulated": {noise: unconfounded(noise) for noise in NOISE}
    | {
        "Gaussian, 20 cases": unconfounded("Gaussian", 20),
        "t(3), 20 cases": unconfounded("t(3)", 20),
        "U-shaped, 20 cases": unconfounded("U-shaped", 20),
        "Gaussian, 5 cases": unconfounded("Gaussian", 5),
        "t(3), 180 cases": unconfounded("t(3)", 180),
        "Gaussian, half of the cases missing": unconfounded("Gaussian", missing=0.5),
    },
    "confounded": {f"{noise}, a covariate": confounded(noise, "shift") for noise in NOISE}
    | {
        "Gaussian, a covariate that scales": confounded("Gaussian", "spread"),
        "t(3), batches that shift and scale": confounded("t(3)", "batch"),
        "t(3), a covariate that scales, 60 samples": confounded("t(3)", "spread", samples=60),
        "ties, a covariate, about 20 cases": confounded("ties", "shift", log_odds=-3),
        "ties, ten covariates": confounded("ties", "ten"),
        "Gaussian, ten covariates": confounded("Gaussian", "ten"),
        "U-shaped, a hidden factor": confounded("U-shaped", "hidden"),
        "Gaussian, ten factors in the controls only": varied_controls,
        "t(3), matched pairs": pairs,
    },
}


def simulated_rows(kind, word):
    for name, study in SCENARIOS[kind].items():
        if word not in name:
            continue
        rngs = [np.random.default_rng([seed, *name.encode()]) for seed in range(STUDIES + 10)]
        found = (analyse_matrix(*study(rng), seed=seed).p.to_numpy() for seed, rng in enumerate(rngs[:STUDIES]))
        row = {"data": name} | rates(found)
        if kind == "confounded":
            p = np.concatenate([freely_shuffled(values[:200], *rest) for values, *rest in map(study, rngs[STUDIES:])])
            row["shuffled freely, p ≤ 0.001"] = f"{np.mean(p <= 0.001) / 0.001:.1f}"
        yield row


def real_rows():
    for name, (values, design, transform) in real_studies():
        adjustment = fit_adjustment(values, design.covariates, "auto", sample_sizes(values, transform, design.samples))
        adjusted, _ = adjustment.apply(values, design.is_case)
        studies = []
        for seed in range(STUDIES):
            rng = np.random.default_rng(seed)
            labels, _ = null_labels(rng.permutation(design.is_case), design.covariates, adjustment)
            rows = rng.choice(len(values), 600, replace=False)
            seeds = feature_seeds(map(str, rows), seed, name)
            studies.append(enrichment_columns(adjusted[rows], labels, Options(), seeds)["p"])
        yield {"data": f"{name}, {adjustment.factors.shape[1]} factors"} | rates(studies)


if __name__ == "__main__":
    with threadpool_limits(1):
        for argument in sys.argv[1:] or [*SCENARIOS, "real"]:
            kind, _, word = argument.partition(":")
            print_table(list(real_rows() if kind == "real" else simulated_rows(kind, word)))
