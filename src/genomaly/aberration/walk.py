"""One feature's walk through its samples, and the running score of the observed labels."""

from typing import NamedTuple

import numpy as np
from numba import njit

from genomaly.arrays import Array

NO_STOP = -1e30  # the running score inside a run of ties, or at an end that is not tested
TIE = 1e-9  # values this close, in standard deviations, differ only by the rounding of a regression


class Walk(NamedTuple):
    """A feature's samples from low to high. At step k from an end, the score is the cases' weight * gain + offset."""

    z: Array
    weights: Array
    labels: Array  # as observed, in a single lane
    strata: Array
    members: Array  # the places, stratum by stratum, from high to low
    starts: Array  # of each stratum in `members`
    sizes: Array
    cases: Array
    gain: Array  # end by step
    offset: Array
    tested: Array  # for each end
    discount: bool


@njit(cache=True, nogil=True)
def make_walk(
    z: Array, weights: Array, order: Array, labels: Array, strata: Array, tested: Array, discount: bool
) -> Walk:
    """`order` lists the samples that have a value, from low to high."""
    n, stratum_count = len(order), 0
    for stratum in strata:
        stratum_count = max(stratum_count, stratum + 1)
    steps = min(round(0.75 * n), n - 1)
    walk = Walk(
        np.empty(n),
        np.empty(n),
        np.empty((n, 1), np.uint8),
        np.empty(n, np.int64),
        np.empty(n, np.int64),
        np.empty(stratum_count, np.int64),
        np.zeros(stratum_count, np.int64),
        np.zeros(stratum_count),
        np.empty((2, steps)),
        np.empty((2, steps)),
        tested,
        discount,
    )
    cases = 0.0
    for place, sample in enumerate(order):
        walk.z[place], walk.weights[place] = z[sample], weights[sample]
        walk.labels[place, 0], walk.strata[place] = labels[sample], strata[sample]
        walk.sizes[strata[sample]] += 1
        walk.cases[strata[sample]] += labels[sample]
        cases += labels[sample]
    filled = 0
    for stratum in range(stratum_count):
        filled += walk.sizes[stratum]
        walk.starts[stratum] = filled
    for place, stratum in enumerate(walk.strata):
        walk.starts[stratum] -= 1
        walk.members[walk.starts[stratum]] = place
    label_variance = cases * (n - cases) / (n * n * (n - 1.0))
    for end in range(2):
        total = squares = expected = 0.0
        for step in range(steps):
            place, beyond = (n - 1 - step, n - 2 - step) if end else (step, step + 1)
            weight, stratum = walk.weights[place], walk.strata[place]
            total += weight
            squares += weight * weight
            expected += weight * walk.cases[stratum] / walk.sizes[stratum]
            variance = label_variance * (n * squares - total * total)
            is_stop = abs(walk.z[place] - walk.z[beyond]) > TIE and variance > 0
            walk.gain[end, step] = 1 / np.sqrt(variance) if is_stop else 0.0
            walk.offset[end, step] = -expected * walk.gain[end, step] if is_stop else NO_STOP
    return walk


@njit(cache=True, nogil=True)
def running_scores(walk: Walk) -> Array:
    """The observed labels' score at each step from each end, in double precision."""
    n, steps = len(walk.weights), walk.gain.shape[1]
    curves = np.empty((2, steps))
    low_sum = high_sum = low_held = high_held = 0.0
    for step in range(steps):
        low_sum += walk.weights[step] * walk.labels[step, 0]
        high_sum += walk.weights[n - 1 - step] * walk.labels[n - 1 - step, 0]
        low = low_sum * walk.gain[0, step] + walk.offset[0, step]
        high = high_sum * walk.gain[1, step] + walk.offset[1, step]
        if walk.discount:
            low_held = max(low, 0.0) if walk.gain[0, step] else low_held
            high_held = max(high, 0.0) if walk.gain[1, step] else high_held
        curves[0, step] = low - high_held if walk.tested[0] else NO_STOP
        curves[1, step] = high - low_held if walk.tested[1] else NO_STOP
    return curves


def highest_score(walk: Walk, end: int) -> float:
    """No labelling scores more from this end than one with nothing but cases."""
    sums = np.cumsum(walk.weights[::-1] if end else walk.weights)[: walk.gain.shape[1]]
    return float((sums * walk.gain[end] + walk.offset[end]).max()) if walk.tested[end] else NO_STOP
