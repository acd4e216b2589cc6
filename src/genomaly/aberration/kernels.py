"""Compiled kernels of the null. Many labellings of one feature run side by side, in lanes along the last axis.

They share a file because numba's cache does not notice a change to a kernel in another file.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numba.extending import register_jitable

from genomaly.aberration.walk import Walk
from genomaly.arrays import Array

LANES = 256

_NO_SCORE = -1e30
_EQUAL_SHIFTS = 1e-7  # what the rounding of tied values can leave between equivalent labellings
_VECTOR_MATH = {"contract", "nnan", "nsz"}  # no reordering: a labelling has the same score in every lane


class Target(NamedTuple):
    """What a labelling must reach. The null has atoms: all labellings that start with the same run of cases and peak
    there share one score. Among those, the one whose cases lie further towards that end on average is ahead."""

    score: float
    shift: float  # minus infinity lets every tie reach the target


@njit(cache=True, nogil=True, fastmath=_VECTOR_MATH)
def lane_scores(walk: Walk, end: int, labels: Array) -> Array:
    """Each lane's score from one end."""
    (n, lanes), steps = labels.shape, walk.gain.shape[1]
    best = np.full(lanes, _NO_SCORE, np.float32)
    if not walk.tested[end]:
        return best
    first, stride = (n - 1, -1) if end else (0, 1)
    weights, gain, offset = walk.weights, walk.gain[end], walk.offset[end]
    sums = np.zeros(lanes, np.float32)
    if walk.discount:
        other_sums, held = np.zeros(lanes, np.float32), np.zeros(lanes, np.float32)
        for step in range(steps):
            i = first + stride * step
            row, w, g, o = labels[i], np.float32(weights[i]), np.float32(gain[step]), np.float32(offset[step])
            other_row, other_w = labels[n - 1 - i], np.float32(weights[n - 1 - i])
            other_g, other_o = np.float32(walk.gain[1 - end, step]), np.float32(walk.offset[1 - end, step])
            for lane in range(lanes):
                other_sums[lane] += other_w * np.float32(other_row[lane])
                held[lane] = max(other_sums[lane] * other_g + other_o, np.float32(0)) if other_g else held[lane]
            for lane in range(lanes):
                sums[lane] += w * np.float32(row[lane])
                best[lane] = max(max(best[lane], sums[lane] * g + o - held[lane]), np.float32(_NO_SCORE))
        return best
    # Two steps at a time halve the stores, which bound the speed. An odd last step is repeated without weight.
    for step in range(0, steps, 2):
        following = min(step + 1, steps - 1)
        i, j = first + stride * step, first + stride * following
        row, w, g, o = labels[i], np.float32(weights[i]), np.float32(gain[step]), np.float32(offset[step])
        next_row, next_w = labels[j], np.float32(weights[j] * (following - step))
        next_g, next_o = np.float32(gain[following]), np.float32(offset[following])
        for lane in range(lanes):
            here = sums[lane] + w * np.float32(row[lane])
            sums[lane] = there = here + next_w * np.float32(next_row[lane])
            # With `best` outermost, LLVM emits a masked store, which is ten times slower on AMD processors.
            best[lane] = max(max(best[lane], here * g + o), there * next_g + next_o)
    return best


@register_jitable
def _shifts(walk: Walk, end: int, labels: Array) -> Array:
    """How far towards one end each lane's cases lie: the sum of their z-scores."""
    shifts = np.zeros(labels.shape[1])
    for place, z in enumerate(walk.z):
        row, towards = labels[place], z if end else -z
        for lane in range(len(shifts)):
            shifts[lane] += towards * row[lane]
    return shifts


@register_jitable
def rounding(score: float) -> float:
    """Scores this close in single precision are one atom, reached by another route."""
    return 1e-5 * max(1.0, abs(score))


@njit(cache=True, nogil=True)
def observed_target(walk: Walk, break_ties: bool) -> Target:
    """The observed labels' score as the lanes round it."""
    score, shift = _NO_SCORE, -np.inf
    for end in range(2):  # a literal end would have each kernel compiled once more
        own, own_shift = float(lane_scores(walk, end, walk.labels)[0]), _shifts(walk, end, walk.labels)[0]
        if own > score + rounding(own):
            shift = -np.inf
        if break_ties and own >= score - rounding(own):
            shift = max(shift, own_shift - _EQUAL_SHIFTS)
        score = max(score, own)
    return Target(score, shift)


@njit(cache=True, nogil=True)
def reaches(walk: Walk, end: int, labels: Array, scores: Array, target: Target) -> Array:
    """Which lanes reach the target from one end, given their scores from it."""
    lowest, highest = target.score - rounding(target.score), target.score + rounding(target.score)
    reached, tied = np.empty(len(scores), np.bool_), 0
    for lane, score in enumerate(scores):
        reached[lane] = score >= lowest
        tied += lowest <= score <= highest
    if tied and target.shift > -np.inf:
        for lane, shift in enumerate(_shifts(walk, end, labels)):
            reached[lane] &= scores[lane] > highest or shift >= target.shift
    return reached


@register_jitable
def _next(state: Array) -> np.uint32:
    """32 bits of SplitMix64."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = (state[0] ^ (state[0] >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.uint32(bits >> np.uint64(32))


@njit(cache=True, nogil=True, fastmath=_VECTOR_MATH)
def draw_labels(walk: Walk, state: Array, multipliers: Array) -> Array:
    """Shuffle the labels within strata, anew in each lane.

    A sample is a case with chance (cases left) / (samples left). One random number serves all lanes: times a lane's
    odd multiplier it is again exactly uniform, and as good as independent of any other lane's.
    """
    lanes = len(multipliers)
    labels, samples_left = np.empty((len(walk.strata), lanes), np.uint8), walk.sizes.copy()
    cases_left = np.empty((len(samples_left), lanes), np.float32)
    for stratum in range(len(samples_left)):
        for lane in range(lanes):
            cases_left[stratum, lane] = walk.cases[stratum]
    for place, stratum in enumerate(walk.strata):
        random, scale = _next(state), np.float32(samples_left[stratum] / (1 << 24))
        row, left = labels[place], cases_left[stratum]
        for lane in range(lanes):
            is_case = np.float32(np.int32(np.uint32(random * multipliers[lane]) >> 8)) * scale < left[lane]
            left[lane] -= np.float32(is_case)
            row[lane] = is_case
        samples_left[stratum] -= 1
    return labels


@register_jitable
def _below(state: Array, limit: int) -> int:
    return int(_next(state) / (1 << 32) * limit)


@njit(cache=True, nogil=True)
def shuffle_samples(walk: Walk, state: Array, labels: Array) -> None:
    """Shuffle within strata, alike in all lanes.

    Lanes that were independent stay so, and each is independent of any earlier one, at a tenth of the cost of a draw.
    """
    words = labels.view(np.uint64)
    for index, place in enumerate(walk.members):
        start = walk.starts[walk.strata[place]]
        other = walk.members[start + _below(state, index - start + 1)]
        if other != place:
            one, another = words[place], words[other]
            for word in range(len(one)):
                one[word], another[word] = another[word], one[word]


@njit(cache=True, nogil=True)
def count_exceedances(
    walk: Walk, target: Target, state: Array, multipliers: Array, enough: int, most: int
) -> tuple[int, int]:
    """How many permutations reached the target, and how many were drawn. The first batch counts whole."""
    lanes, labels = len(multipliers), draw_labels(walk, state, multipliers)
    reached = drawn = 0
    while reached < enough and drawn < most:
        if drawn:
            shuffle_samples(walk, state, labels)
        from_either = np.zeros(lanes, np.bool_)
        for end in range(2):
            for lane, from_here in enumerate(reaches(walk, end, labels, lane_scores(walk, end, labels), target)):
                from_either[lane] |= from_here
        for lane in range(lanes):
            reached += int(from_either[lane])
            drawn += 1
            if reached == enough and drawn > lanes:
                break
    return reached, drawn


@register_jitable(fastmath=_VECTOR_MATH)
def _crossings(
    walk: Walk, end: int, labels: Array, level: float, state: Array, multipliers: Array
) -> tuple[Array, Array, Array]:
    """At how many steps each lane's running score passes the level; one of them at random; and the weight to spare."""
    n, lanes = labels.shape
    sums, counts = np.zeros(lanes, np.float32), np.zeros(lanes, np.float32)
    anchors, spare = np.zeros(lanes, np.float32), np.zeros(lanes, np.float32)
    for step in range(walk.gain.shape[1]):
        place = n - 1 - step if end else step
        row, w = labels[place], np.float32(walk.weights[place])
        if not walk.gain[end, step]:
            for lane in range(lanes):
                sums[lane] += w * np.float32(row[lane])
            continue
        needed = np.float32((level - walk.offset[end, step]) / walk.gain[end, step])
        random, here = _next(state), np.float32(step)
        for lane in range(lanes):
            sums[lane] = total = sums[lane] + w * np.float32(row[lane])
            over = total - needed
            counts[lane] = count = counts[lane] + np.float32(over >= 0)
            draw = np.float32(np.int32(np.uint32(random * multipliers[lane]) >> 8))
            taken = np.float32((over >= 0) & (draw * count < np.float32(1 << 24)))
            anchors[lane] += taken * (here - anchors[lane])
            spare[lane] += taken * (over - spare[lane])
    return counts, anchors, spare


@register_jitable
def _pair(walk: Walk, end: int, turn: int, state: Array) -> tuple[int, int]:
    """Each sample in turn, with any other of its stratum. Then pairs near the end, where a few cases make the score."""
    n = len(walk.strata)
    stratum = walk.strata[turn if turn < n else _below(state, n)]
    start, size = walk.starts[stratum], walk.sizes[stratum]
    if turn < n:
        return turn, walk.members[start + _below(state, size)]
    depth = int((size + 1) ** (_next(state) / (1 << 32))) - 1
    other_depth = _below(state, min(2 * depth + 4, size))
    if end:
        return walk.members[start + depth], walk.members[start + other_depth]
    return walk.members[start + size - 1 - depth], walk.members[start + size - 1 - other_depth]


@register_jitable(fastmath=_VECTOR_MATH)
def _swap_pairs(
    walk: Walk, end: int, labels: Array, anchors: Array, spare: Array, state: Array, multipliers: Array
) -> None:
    """Swap each sample's label with a random other's, in half of the lanes, unless the sum up to a lane's anchor would
    fall short. The sweep runs either way, which makes it reversible."""
    n, lanes = labels.shape
    flip = np.empty(lanes, np.uint8)
    turns, backwards = n + n // 2, _next(state) & 1
    for turn in range(turns):
        i, j = _pair(walk, end, turns - 1 - turn if backwards else turn, state)
        one, other, random = labels[i], labels[j], _next(state)
        step, other_step = np.float32(n - 1 - i if end else i), np.float32(n - 1 - j if end else j)
        w, other_w, zero = np.float32(walk.weights[i]), np.float32(walk.weights[j]), np.float32(0)
        for lane in range(lanes):
            worth = (w if step <= anchors[lane] else zero) - (other_w if other_step <= anchors[lane] else zero)
            loss = worth * (np.float32(one[lane]) - np.float32(other[lane]))
            swapped = (loss <= spare[lane]) & (np.int32(random * multipliers[lane]) < 0)
            spare[lane] -= np.float32(swapped) * loss
            flip[lane] = swapped
        for lane in range(lanes):
            flip[lane] &= one[lane] ^ other[lane]
        for lane in range(lanes):
            one[lane] ^= flip[lane]
        for lane in range(lanes):
            other[lane] ^= flip[lane]


@njit(cache=True, nogil=True)
def mix_labels(
    walk: Walk, end: int, labels: Array, scores: Array, level: float, rounds: int, state: Array, multipliers: Array
) -> None:
    """Metropolis-Hastings rounds that keep each lane's score above the level.

    A round anchors a lane at one of the steps where it passes the level. To stay above it there is a condition on one
    sum, so a swap is judged at once and a round can renew the whole labelling. Labellings with many such steps are
    proposed more often, and accepted less often to match.
    """
    n, lanes = labels.shape
    kept = np.empty(lanes, np.uint8)
    for _ in range(rounds):
        counts, anchors, spare = _crossings(walk, end, labels, level, state, multipliers)
        proposal = labels.copy()
        _swap_pairs(walk, end, proposal, anchors, spare, state, multipliers)
        new_counts = _crossings(walk, end, proposal, level, state, multipliers)[0]
        for lane, score in enumerate(lane_scores(walk, end, proposal)):
            kept[lane] = score > level and _next(state) / (1 << 32) * new_counts[lane] < counts[lane]
            scores[lane] = score if kept[lane] else scores[lane]
        for place in range(n):
            row, new_row = labels[place], proposal[place]
            for lane in range(lanes):
                row[lane] ^= (row[lane] ^ new_row[lane]) & kept[lane]
