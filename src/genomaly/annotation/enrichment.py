"""Whether outliers prefer some chromosomes or labels, under nulls that keep runs of outliers whole."""

import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from genomaly.annotation.nulls import block_cuts, block_permuted_counts, rotated_counts, shuffled_counts
from genomaly.annotation.windows import REACH, Windows
from genomaly.arrays import Bools, Floats, Ints
from genomaly.errors import InputError
from genomaly.stats.multiple_testing import permutation_p
from genomaly.stats.proportions import share_interval

ALPHA = 0.05
PERMUTATIONS = 10_000
POOLED = "other contigs"
COLUMNS = [
    *("test", "category", "subset", "windows", "observed", "expected", "fold", "fold_low", "fold_high"),
    *("p", "p_shuffle", "p_nominal", "threshold", "significant"),
]

_MOST_CONTIGS = 100
_WITH_OVERALL_TEST = ("chromosome", "gene_part")


def _two_sided(observed: Ints, null: Ints) -> Floats:
    """Twice the smaller tail, since the null of a few runs is far from symmetric."""
    tails = np.minimum((null >= observed).sum(axis=0), (null <= observed).sum(axis=0))
    return np.minimum(2 * permutation_p(tails, len(null)), 1)


def _binomial_p(observed: Ints, shares: Floats) -> Floats:
    total = observed.sum()
    tails = np.minimum(special.bdtr(observed, total, shares), special.bdtr(total - observed, total, 1 - shares))
    return np.minimum(2 * tails, 1)


def _fold_interval(observed: Ints, shares: Floats, null: Ints) -> Floats:
    """Clopper and Pearson's 95% interval, for as many independent outliers as would vary as much as the null does."""
    total = observed.sum()
    with np.errstate(divide="ignore", invalid="ignore"):
        independent = total / np.maximum(null.var(axis=0) / (total * shares * (1 - shares)), 1)
        bounds = share_interval(independent * (observed / total), independent)
        return np.where((shares > 0) & (total > 0), bounds / shares, np.nan)


def _family(
    test: str, categories: list[str], sizes: Ints, observed: Ints, null: Ints, rng: np.random.Generator
) -> Iterator[dict[str, Any]]:
    total, shares = int(observed.sum()), sizes / sizes.sum()
    expected, shuffled = total * shares, shuffled_counts(sizes, total, len(null), rng)
    if test in _WITH_OVERALL_TEST:

        def deviance(counts: Ints) -> Floats:
            return 2 * special.rel_entr(counts, expected).sum(axis=-1)

        least = max(float(deviance(observed)) * (1 - 1e-12) - 1e-12, 0)
        yield {
            **{"test": f"{test}_overall", "category": "all", "windows": sizes.sum(), "observed": total},
            "expected": total,
            "p": float(permutation_p((deviance(null).clip(0) >= least).sum(), len(null))),
            "p_shuffle": float(permutation_p((deviance(shuffled).clip(0) >= least).sum(), len(null))),
            "p_nominal": special.chdtrc(max(np.count_nonzero(sizes) - 1, 1), least),
            "threshold": ALPHA,
        }
    low, high = _fold_interval(observed, shares, null)
    columns = {
        **{"category": categories, "windows": sizes, "observed": observed, "expected": expected},
        **{"fold": observed / np.where(expected > 0, expected, np.nan), "fold_low": low, "fold_high": high},
        "p": _two_sided(observed, null),
        "p_shuffle": _two_sided(observed, shuffled),
        "p_nominal": _binomial_p(observed, shares),
    }
    for values in zip(*columns.values(), strict=True):
        yield {"test": test, "threshold": ALPHA / len(categories), **dict(zip(columns, values, strict=True))}


def _chromosome_tests(
    windows: Windows, kept: Bools, outlier: Bools, reach: int, permutations: int, rng: np.random.Generator
) -> Iterator[dict[str, Any]]:
    """A rotation moves all runs together, so a crowded chromosome would only hand its runs to another."""
    sizes = {name: n for name, rows in windows.contigs.items() if (n := np.count_nonzero(kept[rows]))}
    if len(sizes) < 2:
        return
    largest = set(sorted(sizes, key=lambda name: -sizes[name])[:_MOST_CONTIGS])
    named = np.array([name in largest for name in sizes])
    order = sorted(sizes, key=lambda name: name not in largest)
    track = np.concatenate([outlier[windows.contigs[name]][kept[windows.contigs[name]]] for name in order])
    each = np.array(list(sizes.values()))
    categories, counts = order[:_MOST_CONTIGS], each[named]
    if not named.all():
        categories, counts = [*categories, POOLED], np.append(counts, each[~named].sum())
    observed = np.diff(np.searchsorted(np.flatnonzero(track), np.cumsum(counts)), prepend=0)
    null = block_permuted_counts(counts, track, block_cuts(track, reach), permutations, rng)
    yield from _family("chromosome", categories, counts, observed, null, rng)


def _label_tests(
    test: str, label: pd.Categorical, kept: Bools, outlier: Bools, permutations: int, rng: np.random.Generator
) -> Iterator[dict[str, Any]]:
    kept = kept & (label.codes >= 0)
    codes, track, categories = label.codes[kept], outlier[kept], list(map(str, label.categories))
    if len(codes):
        sizes, observed = (
            np.array([np.count_nonzero(some == code) for code in range(len(categories))])
            for some in (codes, codes[track])
        )
        null = rotated_counts(codes, len(categories), track, rng.integers(len(codes), size=permutations))
        yield from _family(test, categories, sizes, observed, null, rng)


def enrichment_tests(
    labels: pd.DataFrame,
    outlier: Bools,
    permutations: int = PERMUTATIONS,
    seed: int = 1,
    reach: int = REACH,
) -> pd.DataFrame:
    """The rows of enrichment.tsv, from what `label_windows` gave. A test uses the windows whose label is known."""
    windows, outlier = Windows.of(labels), np.asarray(outlier, bool)
    if len(outlier) != len(labels):
        raise InputError(f"there are {len(labels)} labelled windows, but {len(outlier)} in `outlier`")
    names = labels.columns.drop(["chrom", "pos"])
    filters = {name: good for name, good in (("repeats", "outside"), ("mappability", "high")) if name in names}
    subsets = {"all": np.ones(len(labels), bool)}
    if filters:
        subsets["filtered"] = np.logical_and.reduce([labels[name] == good for name, good in filters.items()])
    rows = []
    for subset, kept in subsets.items():
        for test in ["chromosome", *(name for name in names if subset == "all" or name not in filters)]:
            # A stream for each test, so that adding a track changes no other row.
            rng = np.random.default_rng([seed, zlib.crc32(f"{subset} {test}".encode())])
            family = (
                _chromosome_tests(windows, kept, outlier, reach, permutations, rng)
                if test == "chromosome"
                else _label_tests(test, pd.Categorical(labels[test]), kept, outlier, permutations, rng)
            )
            rows += [row | {"subset": subset, "significant": row["p"] < row["threshold"]} for row in family]
    return pd.DataFrame(rows, columns=COLUMNS)
