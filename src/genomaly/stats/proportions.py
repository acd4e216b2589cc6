"""Intervals for a share."""

import numpy as np
from scipy import special

from genomaly.arrays import Array, Floats


def share_interval(part: Array, whole: Array | int) -> Floats:
    """Clopper and Pearson's exact 95% bounds, as two rows. The counts need not be whole."""
    low, high = special.betaincinv(part, whole - part + 1, 0.025), special.betaincinv(part + 1, whole - part, 0.975)
    return np.array([np.where(part > 0, low, 0), np.where(part < whole, high, 1)])
