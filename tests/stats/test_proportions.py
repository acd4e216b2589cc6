import numpy as np
from scipy import stats

from genomaly.stats.proportions import share_interval


def test_the_interval_is_scipys_exact_one_at_the_edges_too():
    expected = [stats.binomtest(part, 12).proportion_ci() for part in range(13)]
    np.testing.assert_allclose(share_interval(np.arange(13), 12).T, expected, atol=1e-10)
