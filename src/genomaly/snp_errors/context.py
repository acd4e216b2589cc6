"""Which sequence contexts go with errors."""

from itertools import product

import numpy as np
import pandas as pd
from scipy import stats

from genomaly.arrays import Bools, Ints
from genomaly.io.bases import BASES
from genomaly.io.flanks import OFFSETS
from genomaly.snp_errors.calls import FLANKS, base_codes
from genomaly.stats.multiple_testing import benjamini_hochberg
from genomaly.stats.proportions import share_interval

KMERS = ["".join(bases) for bases in product(BASES, repeat=3)]
LEVEL = 0.05


def judged_sites(calls: pd.DataFrame) -> pd.DataFrame:
    """A row for each site, with `error` if its calls are wrong more often than calls in general.

    Errors repeat across samples, so calls are not independent and sites are counted. With few samples, one wrong call
    makes an error site.
    """
    site = calls.groupby(["chrom", "pos"], observed=True, sort=False).ngroup().to_numpy()
    wrong, labelled = np.bincount(site, calls["error"]), np.bincount(site)
    first = np.unique(site, return_index=True)[1]
    return calls.iloc[first].assign(error=wrong * labelled.sum() > labelled * wrong.sum())


def _counts(codes: Ints, chosen: Bools, size: int) -> Ints:
    return np.bincount(codes[chosen & (codes >= 0)], minlength=size)


def _tests(codes: Ints, error: Bools, group_size: int, size: int) -> pd.DataFrame:
    """Each context against the others of its group, among error sites and correct sites. Fisher's test, one-sided."""
    wrong, right = _counts(codes, error, size), _counts(codes, ~error, size)
    all_wrong, all_right = (np.repeat(each.reshape(-1, group_size).sum(axis=1), group_size) for each in (wrong, right))
    testable = (wrong + right > 0) & (all_wrong > 0) & (all_right > 0)
    with np.errstate(divide="ignore", invalid="ignore"):
        shares = np.vstack([wrong / (wrong + right), share_interval(wrong, wrong + right)])
        ratio, low, high = np.where(testable, shares / (1 - shares) * all_right / all_wrong, np.nan)
        frequencies = {"error_frequency": wrong / all_wrong, "correct_frequency": right / all_right}
    p = np.where(testable, stats.hypergeom.sf(wrong - 1, all_wrong + all_right, wrong + right, all_wrong), np.nan)
    ratios = {"ratio": ratio, "ratio_low": low, "ratio_high": high}
    return pd.DataFrame({"error_sites": wrong, "correct_sites": right, **frequencies, **ratios, "p": p})


def _corrected(table: pd.DataFrame) -> pd.DataFrame:
    q = benjamini_hochberg(table["p"].to_numpy())
    return table.assign(q=q, significant=q < LEVEL)


def _kmer_codes(calls: pd.DataFrame) -> Ints:
    """The two bases before the site and its alternate allele; -1 if one is unknown."""
    bases = np.array([base_codes(calls, name) for name in ("base-2", "base-1", "alt")], np.int64)
    return np.where((bases >= 0).all(axis=0), np.array([16, 4, 1]) @ bases, -1)


def kmer_table(sites: pd.DataFrame, test_set: pd.DataFrame | None = None) -> pd.DataFrame:
    """The 64 3-mers, the most error-prone first. With the balanced `test_set`, also the paper's ratio."""
    table = _corrected(_tests(_kmer_codes(sites), sites["error"].to_numpy(), len(KMERS), len(KMERS)))
    table.insert(0, "kmer", KMERS)
    if test_set is not None:
        codes, flagged = _kmer_codes(test_set), (test_set["error"] & test_set["flagged_forest"]).to_numpy()
        part, whole = _counts(codes, flagged, len(KMERS)), _counts(codes, codes >= 0, len(KMERS))
        with np.errstate(divide="ignore", invalid="ignore"):
            shares = np.vstack([part / whole, share_interval(part, whole)])
            ratio, low, high = np.where(whole > 0, shares * whole.sum() / part.sum(), np.nan)
        table = table.assign(flagged_errors=part, test_calls=whole, flagged_ratio=ratio)
        table = table.assign(flagged_ratio_low=low, flagged_ratio_high=high)
    table = table.sort_values(["p", "ratio"], ascending=[True, False], ignore_index=True)
    table.insert(0, "rank", table.index + 1)
    return table


def _flank_codes(calls: pd.DataFrame) -> Ints:
    """For each call and offset in turn, an index into REF x ALT x offset x base; -1 if the base is unknown."""
    bases = np.column_stack([base_codes(calls, name) for name in FLANKS])
    substitution = 4 * base_codes(calls, "ref").astype(np.int16) + base_codes(calls, "alt")
    groups = substitution[:, None] * len(FLANKS) + np.arange(len(FLANKS), dtype=np.int16)
    return np.where(bases >= 0, 4 * groups + bases, -1).ravel()


def base_table(sites: pd.DataFrame, test_set: pd.DataFrame | None = None) -> pd.DataFrame:
    """Each base at each offset for each substitution. With the balanced `test_set`, also among its flagged errors."""
    table = pd.DataFrame(product(BASES, BASES, OFFSETS, BASES), columns=["ref", "alt", "offset", "base"])
    table = table.join(_tests(_flank_codes(sites), np.repeat(sites["error"].to_numpy(), len(FLANKS)), 4, len(table)))
    table = _corrected(table)
    if test_set is not None:
        codes = _flank_codes(test_set[test_set["error"] & test_set["flagged_forest"]])
        table["flagged_errors"] = _counts(codes, codes >= 0, len(table))
        totals = table.groupby(["ref", "alt", "offset"])["flagged_errors"].transform("sum")
        table["flagged_frequency"] = table["flagged_errors"] / totals
    return table[table["ref"] != table["alt"]].reset_index(drop=True)
