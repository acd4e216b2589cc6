"""Small p-values by adaptive multilevel splitting.

A population of labellings is cut at its median score, the better half is copied, and label swaps that stay above the
cut mix the copies. The product of the surviving shares estimates the tail. Each end of the walk has a population of
its own, since no swap leads from a high score at one end to a high score at the other.
"""

import itertools
import math
from dataclasses import dataclass

import numpy as np

from genomaly.aberration.kernels import Target, draw_labels, lane_scores, mix_labels, reaches, rounding
from genomaly.aberration.walk import Walk, highest_score
from genomaly.arrays import Array, Bools, Ints

_NEGLIGIBLE = 1e-3  # the second end is followed down to this share of the first's p
_ROUNDS = 4  # of mixing after a cut; with fewer, the stated error was too small
_FEWEST_PASSING = 0.4  # of the lanes, in effect, before a cut is made
_MANY_ROUNDS = 100  # of waiting for them, after which a quarter as many will do
_MOST_VISITS = 30  # for each lane: if it is the same few that pass, waiting is no use
_STAGES_PER_FAMILY = 16  # descent is traced this far: long enough to forget, too short for one founder to win
_NO_LEVEL = -1e6


@dataclass(frozen=True)
class _Tail:
    p: float
    variance: float  # of ln p
    labels: Array | None  # labellings that reach the target; None where p is only an upper bound


def lane_multipliers(rng: np.random.Generator, lanes: int) -> Array:
    return 2 * rng.choice(1 << 31, lanes, replace=False).astype(np.uint32) + np.uint32(1)


class _Population:
    """Labellings drawn evenly from those that score above a level at one end."""

    def __init__(self, walk: Walk, end: int, particles: int, rng: np.random.Generator) -> None:
        self.walk, self.end, self.particles, self.rng = walk, end, particles, rng
        self.randomness = rng.integers(1 << 63, size=1, dtype=np.uint64), lane_multipliers(rng, particles)
        self.level = _NO_LEVEL
        self.labels = draw_labels(walk, *self.randomness)
        self.scores = lane_scores(walk, end, self.labels)
        self.founders: Ints = np.arange(particles)

    def mix(self, rounds: int) -> None:
        mix_labels(self.walk, self.end, self.labels, self.scores, self.level, rounds, *self.randomness)

    def _passing(self, bar: float | Target) -> Bools:
        if isinstance(bar, Target):
            return reaches(self.walk, self.end, self.labels, self.scores, bar)
        return self.scores > bar

    def cut(self, bar: float | Target, smallest_share: float) -> float | None:
        """Copy the labellings that pass over the others. Their share: 0 if below the smallest, None if none was found.

        Where most lanes sit on one atom of the null, few pass at once. The mixing then goes on, and each lane keeps one
        of the labellings with which it passed, to be copied in proportion to their number.
        """
        labels, scores, visits = self.labels.copy(), self.scores.copy(), self._passing(bar).astype(float)
        for rounds in itertools.count(1):
            count, trials = float(visits.sum()), rounds * self.particles
            if (count + 5) / trials < smallest_share:
                return 0.0
            fewest = _FEWEST_PASSING if rounds < _MANY_ROUNDS else _FEWEST_PASSING / 4
            is_enough = count**2 > fewest * self.particles * (visits @ visits)
            if is_enough or count > _MOST_VISITS * self.particles or rounds > _MANY_ROUNDS + len(labels):
                break
            self.mix(1)
            passed = self._passing(bar)
            visits += passed
            kept = np.flatnonzero(passed & (self.rng.random(self.particles) * visits < 1))
            labels[:, kept], scores[kept] = self.labels[:, kept], self.scores[kept]
        if not count:
            return None
        marks = (np.arange(self.particles) + self.rng.random()) * (count / self.particles)
        copied = np.searchsorted(np.cumsum(visits), marks)
        self.labels, self.scores, self.founders = labels.take(copied, axis=1), scores[copied], self.founders[copied]
        # The ones added make P(estimate <= x) = x under the null, as in a plain permutation p-value.
        return (count + 1) / (trials + 1) if rounds == 1 else count / trials

    def close_families(self) -> float:
        """The relative variance of the shares since the founders: the worse the mixing, the fewer have descendants."""
        excess = (np.bincount(self.founders, minlength=self.particles) - 1) / self.particles
        self.founders = np.arange(self.particles)
        return float(excess @ excess)


def _tail(walk: Walk, end: int, target: Target, particles: int, smallest_p: float, rng: np.random.Generator) -> _Tail:
    population, margin = _Population(walk, end, particles, rng), 2 * rounding(target.score)
    p, variance = 1.0, 0.0
    for stage in itertools.count(1):
        level = float(np.sort(population.scores)[particles // 2 - 1]) + margin  # clear of an atom at the median
        is_last = level > target.score - margin
        share = population.cut(target if is_last else level, smallest_p / p)
        if share is None:
            return _Tail(p, 0.0, None)
        p *= share
        if p < smallest_p:
            return _Tail(smallest_p, 0.0, None)
        if is_last:
            break
        if stage % _STAGES_PER_FAMILY == 0:
            variance += population.close_families()
        population.level = level
        population.mix(_ROUNDS)
    return _Tail(p, variance + population.close_families(), population.labels)


def split(
    walk: Walk, observed_end: int, target: Target, particles: int, smallest_p: float, rng: np.random.Generator
) -> tuple[float, float]:
    """The chance to reach the target, and the standard error of its log10: NaN where p is only an upper bound."""
    first, other_end = _tail(walk, observed_end, target, particles, smallest_p, rng), 1 - observed_end
    parts = [(first.p, first.variance)]
    is_bound = first.labels is None
    if highest_score(walk, other_end) >= target.score - rounding(target.score):
        second = _tail(walk, other_end, target, particles, max(first.p * _NEGLIGIBLE, smallest_p), rng)
        if (labels := second.labels) is not None:
            counted = reaches(walk, observed_end, labels, lane_scores(walk, observed_end, labels), target)
            parts.append((second.p * float(np.mean(~counted)), second.variance))
            is_bound = is_bound and first.p > second.p
    p = sum(part for part, _ in parts)
    error = math.sqrt(sum((part / p) ** 2 * variance for part, variance in parts)) / math.log(10)
    return min(p, 1.0), math.nan if is_bound else error
