"""What is taken out of each feature before the test, blind to the labels: depth, covariates and hidden factors."""

from dataclasses import dataclass

import numpy as np

from genomaly.aberration.counts import transformed
from genomaly.aberration.regression import Fit, regress
from genomaly.arrays import Bools, Floats

_LEAST_FREE_SHARE = 0.05


@dataclass(frozen=True)
class Adjustment:
    sizes: Floats | None  # None where the values are not logged
    basis: Floats  # orthonormal: the intercept and covariates, then the factors
    variance_shares: Floats  # each factor's share of what the covariates leave

    @property
    def factors(self) -> Floats:
        return self.basis[:, self.basis.shape[1] - len(self.variance_shares) :]

    @property
    def free_shares(self) -> Floats:
        """How much of each sample's noise the regression leaves."""
        return np.maximum(1 - (self.basis**2).sum(axis=1), _LEAST_FREE_SHARE)

    @property
    def _stretch(self) -> Floats:
        """A factor also absorbs some of the noise of the samples that it stands out in. This gives it back, lest a
        group with more factors of its own leave the other looking aberrant."""
        return np.sqrt(1 + (self.factors**2).sum(axis=1) / self.free_shares)

    def apply(self, values: Floats, is_case: Bools) -> tuple[Floats, Fit]:
        """The residuals plus each feature's mean, so that they keep its units; and the fit that gave them."""
        values = transformed(values, self.sizes)
        fit = regress(values, self.basis, is_case)
        if self.basis.shape[1] == 1:
            return values, fit
        missing = np.isnan(values)
        filled = np.where(missing, 0, values)
        means = filled.sum(axis=1, keepdims=True) / np.maximum((~missing).sum(axis=1, keepdims=True), 1)
        # Of a feature that the design explains wholly, only rounding error is left.
        varies = np.einsum("ij,ij->i", fit.residuals, fit.residuals) > 1e-20 * np.einsum("ij,ij->i", filled, filled)
        return np.where(missing, np.nan, fit.residuals * varies[:, None] * self._stretch + means), fit
