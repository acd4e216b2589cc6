"""A null that holds when the group goes with a covariate or a hidden factor.

Regression alone does not give one. Subtracting a fitted line orders tied or clustered values by the covariate, and
leaves its effect on the spread; a free shuffle of the labels takes both for enrichment. So labels move only among
samples that were about equally likely to be cases (Rosenbaum 1984).
"""

from collections.abc import Mapping

import numpy as np

from genomaly.aberration.adjustment import Adjustment
from genomaly.aberration.enrichment import Labels
from genomaly.aberration.regression import design_matrix, is_category, orthonormal
from genomaly.arrays import Array, Bools, Floats, Ints
from genomaly.errors import InputError, listing

_ASSOCIATED_T = 2.5
_SAMPLES_PER_CELL = 8
# The chi-square's worth of imbalance that the strata may leave, summed over all directions that a feature may take.
# At 1, a confounder that scales the values made p a twentieth too small.
_IMBALANCE = 0.2
# Of the variance of a tail's weight in Gaussian data, the most that goes with the squares of the values.
_SHARE_OF_SQUARES = 0.37


def _with_associated(basis: Floats, candidates: Floats, is_case: Bools) -> tuple[Floats, list[int]]:
    """Extend the basis by those candidates that predict the group, best first."""
    chosen: list[int] = []
    while candidates.size and (df := len(basis) - basis.shape[1] - 1) > 1:
        rest, labels = candidates - basis @ (basis.T @ candidates), is_case - basis @ (is_case @ basis)
        lengths = np.linalg.norm(rest, axis=0)
        rest /= np.where(lengths > 1e-8, lengths, np.inf)
        explained = (labels @ rest) ** 2
        best = int(explained.argmax())
        if explained[best] * df <= _ASSOCIATED_T**2 * (labels @ labels - explained[best]) or explained[best] < 1e-9:
            break
        basis = np.column_stack([basis, rest[:, best]])
        chosen.append(best)
    return basis, chosen


def _cells(covariates: Mapping[str, Array], samples: int) -> Ints:
    """The categories of the covariate that has most, crossed with the others' while the cells stay large."""
    codes = [np.unique(values, return_inverse=True)[1] for values in covariates.values() if is_category(values)]
    cells = np.zeros(samples, np.int64)
    for code in sorted(codes, key=np.max, reverse=True):
        crossed = np.unique(cells * samples + code, return_inverse=True)[1]
        if not cells.any() or samples >= _SAMPLES_PER_CELL * (crossed.max() + 1):
            cells = crossed
    return cells


def _propensity(basis: Floats, is_case: Bools) -> Floats:
    from sklearn.linear_model import LogisticRegression  # slow to import

    predictors = basis * np.sqrt(len(basis))
    model = LogisticRegression(C=10, solver="newton-cholesky", tol=1e-8).fit(predictors, is_case)
    return model.predict_proba(predictors)[:, 1]


def _merged(propensity: Floats, cells: Ints) -> Ints:
    """Join neighbours within a cell, cheapest first (Ward), until the imbalance allowed is spent."""
    stabilised = np.round(2 * np.arcsin(np.sqrt(propensity)), 9)  # on this scale one label has variance 1
    order = np.lexsort((stabilised, cells))
    means, sizes, cell = stabilised[order], np.ones(len(order)), cells[order]
    spent = 0.0
    while len(means) > 1:
        costs = np.where(np.diff(cell), np.inf, np.diff(means) ** 2 / (1 / sizes[1:] + 1 / sizes[:-1]))
        left = int(costs.argmin())
        spent += costs[left]
        if spent > _IMBALANCE:
            break
        means[left] = np.average(means[left : left + 2], weights=sizes[left : left + 2])
        sizes[left] += sizes[left + 1]
        means, sizes, cell = (np.delete(each, left + 1) for each in (means, sizes, cell))
    return np.repeat(np.arange(len(sizes)), sizes.astype(int))[np.argsort(order)]


def _shuffle_moments(is_case: Bools, strata: Ints) -> tuple[Floats, Floats]:
    """The labels less their stratum's mean, and for each stratum minus the covariance of two shuffled labels."""
    sizes = np.bincount(strata)
    shares = np.bincount(strata, is_case) / sizes
    return is_case - shares[strata], shares * (1 - shares) / np.maximum(sizes - 1, 1)


def _inflation_of_values(basis: Floats, is_case: Bools, strata: Ints) -> float:
    """Residuals are blind to the part of a labelling that lies in the basis. Where strata do not fix that part, a
    shuffled labelling has more of it than the observed one, and would score too low."""
    (labels, covariances), sizes = _shuffle_moments(is_case, strata), np.bincount(strata)
    centred = basis - np.column_stack([np.bincount(strata, column) / sizes for column in basis.T])[strata]
    expected = labels @ labels - (covariances * sizes)[strata] @ (centred**2).sum(axis=1)
    observed = labels @ labels - ((labels @ basis) ** 2).sum()
    return float(observed / expected) if observed > expected * (1 + 1e-9) > 1e-9 else 1.0


def _inflation_of_squares(adjustment: Adjustment, is_case: Bools, strata: Ints) -> float:
    """Removing a factor correlates the residuals of the samples that it acts in. If those are of one group, its spread
    varies more from feature to feature than that of a shuffled group."""
    labels, covariances = _shuffle_moments(is_case, strata)
    loadings = adjustment.factors / np.sqrt(adjustment.free_shares)[:, None]  # their products are the correlations

    def between_samples(rows: Floats, weights: Floats) -> float:
        """The sum, over pairs of different samples, of both weights times the squared correlation."""
        return float(((rows.T * weights @ rows) ** 2).sum() - weights**2 @ (rows**2).sum(axis=1) ** 2)

    members = (loadings[strata == stratum] for stratum in range(len(covariances)))
    expected = labels @ labels - covariances @ [between_samples(rows, np.ones(len(rows))) for rows in members]
    observed = labels @ labels + between_samples(loadings, labels)
    return 1 + _SHARE_OF_SQUARES * float(observed / expected - 1) if observed > expected > 0 else 1.0


def null_labels(is_case: Bools, covariates: Mapping[str, Array], adjustment: Adjustment) -> tuple[Labels, Bools]:
    """The labels with their strata, and which hidden factors had a part in those.

    Covariates always have; factors, sequencing depth and the squares of quantities only where they predict the group.
    """
    samples, factors = len(is_case), adjustment.factors
    known = orthonormal(design_matrix(covariates, samples))
    if np.linalg.norm(is_case - known @ (is_case @ known)) < 1e-6:
        raise InputError(
            f"the covariates ({listing(covariates)}) tell the cases from the controls exactly, so nothing is left to "
            "test. Leave out the one that repeats the group."
        )
    squares = [design_matrix({"": each}, samples)[:, 1] ** 2 for each in covariates.values() if not is_category(each)]
    depth = [] if adjustment.sizes is None else [np.log(adjustment.sizes)]
    basis, chosen = _with_associated(known, np.column_stack([factors, *squares, *depth]), is_case)
    confounding = np.isin(np.arange(factors.shape[1]), chosen)
    strata: Ints = np.zeros(samples, np.int64)
    if basis.shape[1] > 1:
        strata = _merged(_propensity(basis, is_case), _cells(covariates, samples))
    inflation = _inflation_of_values(basis, is_case, strata) * _inflation_of_squares(adjustment, is_case, strata)
    return Labels(is_case, strata, inflation), confounding
