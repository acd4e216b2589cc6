"""The test of aberration enrichment, for one variable or for each row of a matrix."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr

from genomaly.aberration.kernels import LANES, count_exceedances, observed_target
from genomaly.aberration.options import ENDS, FEWEST_IN_GROUP, SMALLEST_P, Options
from genomaly.aberration.splitting import lane_multipliers, split
from genomaly.aberration.walk import NO_STOP, Walk, make_walk, running_scores
from genomaly.arrays import Array, Bools, Floats, Ints
from genomaly.errors import InputError

_MAD_TO_SD = 1.4826
_MULTIPLIERS = lane_multipliers(np.random.default_rng(0), LANES)


@dataclass(frozen=True)
class Labels:
    """The samples' groups, and how the null shuffles them."""

    is_case: Bools
    strata: Ints  # labels move only within a stratum; numbered from 0
    inflation: float = 1.0  # the variance of the observed labels' score under the null, over that of shuffled ones

    @classmethod
    def exchangeable(cls, is_case: Bools) -> "Labels":
        return cls(is_case, np.zeros(len(is_case), np.int64))

    def swapped(self) -> "Labels":
        return Labels(~self.is_case, self.strata, self.inflation)


class Enrichment(NamedTuple):
    """The values at or beyond `cutoff`, towards `direction`, are aberrant."""

    score: float
    direction: str
    cutoff: float
    r: float  # the share of the cases that are aberrant
    aberrant_cases: int
    aberrant_controls: int
    cases: int  # with a value
    controls: int
    p: float
    log10_p_se: float
    p_method: str  # permutation, splitting or bound; or else why there is no p

    def is_aberrant(self, values: ArrayLike) -> Bools:
        return is_aberrant(np.asarray(values, float), self.direction, self.cutoff)


def is_aberrant(values: Floats, direction: str, cutoff: float) -> Bools:
    return values <= cutoff if direction == "low" else values >= cutoff


def standardised(values: Floats) -> Floats:
    """Each row less its mean, over its sample standard deviation. What is missing or constant becomes 0."""
    present = ~np.isnan(values)
    counts = present.sum(axis=1, keepdims=True)
    means = np.where(present, values, 0).sum(axis=1, keepdims=True) / np.maximum(counts, 1)
    centred = np.where(present, values - means, 0)
    spreads = np.sqrt(np.einsum("ij,ij->i", centred, centred)[:, None] / np.maximum(counts - 1, 1))
    return centred / np.where(spreads > 1e-12 * np.abs(means), spreads, np.inf)


def _weights(z: Floats, present: Bools, options: Options) -> Floats:
    if options.weights == "equal":
        return np.ones_like(z)
    distances = np.abs(z)
    if options.weights == "mad":
        for row in np.flatnonzero(present.any(axis=1)):
            from_median = np.abs(z[row] - np.median(z[row, present[row]]))
            mad = _MAD_TO_SD * np.median(from_median[present[row]])
            distances[row] = from_median / (mad if mad > 1e-6 else 1)  # most values tie: the sd stands in
    return np.maximum(distances, options.weight_floor)


def walks(values: Floats, labels: Labels, options: Options) -> Iterator[tuple[Walk, Ints] | tuple[None, Ints]]:
    """Each row's walk, or None where a group has too few values, and the samples with a value from low to high."""
    present, z = ~np.isnan(values), np.ascontiguousarray(standardised(values))
    weights, orders = _weights(z, present, options), np.argsort(np.where(present, z, np.inf), axis=1)
    counts, cases = present.sum(axis=1), (present & labels.is_case).sum(axis=1)
    case_flags, strata = labels.is_case.astype(np.uint8), labels.strata.astype(np.int64)
    tested = np.array([options.direction in (end, "both") for end in ENDS])
    for row, (count, fewest) in enumerate(zip(counts, np.minimum(cases, counts - cases), strict=True)):
        order = orders[row, :count]
        if fewest < FEWEST_IN_GROUP:
            yield None, order
        else:
            yield make_walk(z[row], weights[row], order, case_flags, strata, tested, options.discount_variance), order


def _given_few_exceedances(p: float, log10_error: float, too_few: int, drawn: int) -> float:
    """The null chance that the permutations hand a feature over to splitting, and that this then finds at most p.

    Taken as it is, p would need luck twice near the hand-over, and be up to a fifth too rare there. The chance is the
    mean of the smaller of two noisy bounds, here log-normal; far below the hand-over it is p.
    """
    hand_over, spread = too_few / (drawn + 1), math.sqrt((log10_error * math.log(10)) ** 2 + 1 / too_few)
    distance = math.log(hand_over / p) / spread
    return float(p * ndtr(distance - spread / 2) + hand_over * ndtr(-distance - spread / 2))


def _permutation_p(walk: Walk, end: int, options: Options, smallest_p: float, seed: int) -> tuple[float, float, str]:
    enough, state = options.exceedances, np.array([seed], np.uint64)
    target = observed_target(walk, options.break_ties)
    reached, drawn = count_exceedances(walk, target, state, _MULTIPLIERS, enough, options.most_permutations)
    if reached < (too_few := enough // 5):
        p, error = split(walk, end, target, options.particles, smallest_p, np.random.default_rng(seed))
        if math.isnan(error):
            return p, error, "bound"
        return _given_few_exceedances(p, error, too_few, drawn), error, "splitting"
    stopped_early = reached == enough and drawn > LANES
    p = reached / drawn if stopped_early else (reached + 1) / (drawn + 1)  # Besag and Clifford
    return p, math.sqrt((1 - p) / reached) / math.log(10), "permutation"


def _p_value(walk: Walk, end: int, inflation: float, options: Options, seed: int) -> tuple[float, float, str]:
    """Log p falls with the square of the score, so it is divided by the inflation, as in genomic control."""
    p, error, method = _permutation_p(walk, end, options, max(options.smallest_p**inflation, SMALLEST_P), seed)
    return p ** (1 / inflation), error / inflation, method


def enrichments(values: Floats, labels: Labels, options: Options, seeds: Sequence[int]) -> Iterator[Enrichment]:
    """Test each row against its own null, drawn from its own seed. NaN leaves a sample out for that row."""
    for row, seed, (walk, order) in zip(values, seeds, walks(values, labels, options), strict=True):
        is_case = labels.is_case[order]
        cases = int(np.count_nonzero(is_case))
        counts, nan = (cases, len(order) - cases), math.nan
        reason = "too few values" if walk is None else "tied"
        curves = None if walk is None else running_scores(walk)
        if walk is None or curves is None or (score := float(curves.max())) < NO_STOP / 2:
            yield Enrichment(nan, "", nan, nan, 0, 0, *counts, nan, nan, reason)
            continue
        # Of scores equal but for rounding, the low end and the shorter tail win.
        end, step = divmod(int((curves >= score - 1e-12).argmax()), curves.shape[1])
        aberrant = int(np.count_nonzero(is_case[-step - 1 :] if end else is_case[: step + 1]))
        tail = row[order[-step - 1 :] if end else order[: step + 1]]
        cutoff = float(tail.min() if end else tail.max())
        p, error, method = _p_value(walk, end, labels.inflation, options, seed)
        yield Enrichment(
            score, ENDS[end], cutoff, aberrant / cases, aberrant, step + 1 - aberrant, *counts, p, error, method
        )


def checked_groups(is_case: ArrayLike, samples: int) -> Bools:
    flags: Array = np.asarray(is_case)
    if flags.shape != (samples,) or not all(flag in (0, 1) for flag in flags.tolist()):
        raise InputError(f"`is_case` must hold True or False (or 1 or 0) for each of the {samples} samples.")
    if min(flags.sum(), samples - flags.sum()) < FEWEST_IN_GROUP:
        raise InputError(f"there must be at least {FEWEST_IN_GROUP} cases and {FEWEST_IN_GROUP} controls.")
    return flags.astype(bool)


def aberration_test(
    values: ArrayLike, is_case: ArrayLike, *, strata: ArrayLike | None = None, seed: int = 1, **options: Any
) -> Enrichment:
    """Is one variable aberrant in more of the cases than chance allows?

    NaN leaves a sample out. `strata` names each sample's block, such as its trial centre; labels are then shuffled only
    within blocks. `options` are those of `Options`, with ten times its effort.
    """
    row = np.asarray(values, float)
    if row.ndim != 1 or np.isinf(row).any():
        raise InputError("`values` must be one number for each sample: finite, or NaN where it is missing.")
    blocks = np.zeros(len(row)) if strata is None else np.asarray(strata).astype(str)
    if blocks.shape != row.shape:
        raise InputError(f"`strata` must name a block for each of the {len(row)} samples.")
    labels = Labels(checked_groups(is_case, len(row)), np.unique(blocks, return_inverse=True)[1])
    [stream] = np.random.SeedSequence(seed).generate_state(1, np.uint64).tolist()
    options.setdefault("exceedances", 1000)
    [result] = enrichments(row[None], labels, Options(**options), [stream])
    if math.isnan(result.p):
        raise InputError(
            f"the variable cannot be tested ({result.p_method}): it needs {FEWEST_IN_GROUP} values in each group, "
            "and two distinct values within the three quarters of the samples nearest to a tested end."
        )
    return result
