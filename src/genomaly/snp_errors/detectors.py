"""Fitting the isolation forests and one-class SVMs that look for outliers among the residuals."""

import numpy as np
from sklearn import config_context
from sklearn.svm import OneClassSVM
from sklearn.tree import ExtraTreeRegressor

from genomaly.arrays import Floats
from genomaly.snp_errors.scorers import Detector, SupportVectors
from genomaly.snp_errors.trees import Tree, Trees
from genomaly.stats.isolation import mean_path_lengths

FOREST_SIZES = (100, 250, 500)
KERNELS = ("rbf", "poly", "sigmoid")
_ROWS_PER_TREE = 256


def _halving(setting: str, model: Trees | SupportVectors, residuals: Floats) -> Detector:
    low, median, high = np.quantile(model.total(residuals), [0.25, 0.5, 0.75])
    return Detector(setting, model, median, high - low or 1.0)


def isolation_forests(residuals: Floats, rng: np.random.Generator) -> list[Detector]:
    """The smaller forests are the first trees of the largest.

    The trees are those of scikit-learn's IsolationForest, grown one by one: its wrapper costs more than they do.
    """
    rows, state = min(len(residuals), _ROWS_PER_TREE), np.random.RandomState(rng.integers(2**31))
    grower = ExtraTreeRegressor(max_features=1, max_depth=int(np.ceil(np.log2(max(rows, 2)))), random_state=state)
    residuals, trees, remaining = residuals.astype(np.float32), [], mean_path_lengths(rows)
    with config_context(skip_parameter_validation=True):
        for _ in range(max(FOREST_SIZES)):
            chosen = residuals[rng.choice(len(residuals), rows, replace=False)]
            tree = grower.fit(chosen, rng.random(rows), check_input=False).tree_
            trees.append(Tree.from_sklearn(tree, 1 - tree.compute_node_depths() - remaining[tree.n_node_samples]))
    return [_halving(f"{size} trees", Trees.of(trees[:size]), residuals) for size in FOREST_SIZES]


def one_class_svms(residuals: Floats) -> list[Detector]:
    auto = 1 / residuals.shape[1]
    detectors = []
    for kernel in KERNELS:
        for name, gamma in {"scale": auto / (residuals.var(dtype=float) or 1), "auto": auto}.items():
            svm = OneClassSVM(kernel=kernel, gamma=gamma, nu=0.5).fit(residuals)
            vectors, weights = svm.support_vectors_.astype(np.float32), svm.dual_coef_[0].astype(np.float32)
            detectors.append(_halving(f"{kernel}, {name}", SupportVectors(kernel, gamma, vectors, weights), residuals))
    return detectors
