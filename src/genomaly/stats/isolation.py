"""The yardstick of isolation forests."""

import numpy as np

from genomaly.arrays import Floats


def mean_path_lengths(most_rows: int) -> Floats:
    """For each count of rows up to this one, the mean number of random splits that would isolate one of them."""
    rows = np.arange(most_rows + 1)
    others = np.maximum(rows - 1, 1)
    return np.where(rows > 2, 2 * (np.log(others) + np.euler_gamma - others / (others + 1)), rows - 1)
