"""Fitting a detector on a whole genome, from its exact moments and a thinned sample of its stretches."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from genomaly.arrays import Floats
from genomaly.errors import InputError
from genomaly.io.array_files import read_arrays, write_arrays
from genomaly.io.chunks import Chunk
from genomaly.io.files import StrPath
from genomaly.job import Progress, log
from genomaly.scan.detectors import Detector, Forest, Linear, Mahalanobis, SupportVectors
from genomaly.scan.features import FeatureSet
from genomaly.stats.isolation import mean_path_lengths
from genomaly.stats.moments import Moments

_SAMPLE_SIZE = 32_768  # the sample holds between this many stretches and twice as many, or all
_SVM_BATCHES = 18
_SVM_BATCH_SIZE = 100
_RANK_TOLERANCE = 1e-12  # of the largest eigenvalue of the correlation matrix


@dataclass(frozen=True)
class Survey:
    """What the fits need to know of a genome's stretches."""

    features: FeatureSet
    moments: Moments
    sample: Floats  # coordinates x evenly spaced stretches

    def save(self, path: StrPath) -> None:
        write_arrays(path, {**asdict(self.features), **asdict(self.moments), "sample": self.sample})

    @classmethod
    def load(cls, path: StrPath) -> "Survey":
        saved = read_arrays(path)
        features = FeatureSet(str(saved["kind"]), int(saved["stretch_windows"]))
        return cls(features, Moments(int(saved["count"]), saved["mean"], saved["scatter"]), saved["sample"])


def survey(features: FeatureSet, statistics: Iterable[Chunk], threads: int = 1) -> Survey:
    moments, step = None, 1
    sample: list[Floats] = []
    sampled = 0
    progress = Progress("stretches surveyed")
    for _, positions, (block, coordinates) in features.map_blocks(lambda x: (Moments.of(x), x), statistics, threads):
        sample.append(coordinates[:, -progress.done % step :: step].copy())
        sampled += sample[-1].shape[1]
        if sampled >= 2 * _SAMPLE_SIZE:
            sample, step = [np.hstack(sample)[:, ::2].copy()], 2 * step
            sampled = sample[0].shape[1]
        moments = block if moments is None else moments + block
        progress.add(len(positions))
    needed = features.expansion.shape[1] + 2
    if moments is None or moments.count < needed:
        raise InputError(
            f"the cohort has {progress.done} stretches, and a fit to the {features.kind} features needs {needed}. "
            "Give more SNPs, or lower `window_snps` or `stretch_windows`."
        )
    return Survey(features, moments, np.hstack(sample))


def _standardising(linear_map: Floats, moments: Moments) -> Floats:
    """The map with its rows scaled to unit variance. A row that varies only by rounding becomes 0."""
    spread = np.sqrt(np.maximum(np.einsum("ij,ij->i", linear_map @ moments.covariance, linear_map), 0))
    varies = spread > 1e-10 * (np.abs(linear_map) @ np.abs(moments.mean))
    if not varies.any():
        raise InputError("every window has the same statistics, so none can stand out. Check the genotypes.")
    return linear_map * np.divide(1, spread, out=np.zeros_like(spread), where=varies)[:, None]


def standardiser(genome: Survey) -> Linear:
    """Projects coordinates on the features' z-scores."""
    return Linear(genome.moments.mean, _standardising(genome.features.expansion, genome.moments))


def fit_mahalanobis(genome: Survey) -> Mahalanobis:
    scaling = _standardising(np.eye(len(genome.moments.mean)), genome.moments)
    variances, axes = np.linalg.eigh(scaling @ genome.moments.covariance @ scaling)
    spanned = variances > _RANK_TOLERANCE * variances[-1]
    log.info("the %d features have rank %d", len(genome.features.names), spanned.sum())
    return Mahalanobis(genome.moments.mean, (axes[:, spanned] / np.sqrt(variances[spanned])).T @ scaling)


def _as_heap(tree: Any, depth: int, remaining: list[float]) -> tuple[list[int], list[float], list[float]]:
    """Each node's feature and threshold, and each leaf's path length. An early leaf is repeated down to `depth`."""
    features, thresholds = [0], [0.0]
    left, right = tree.children_left.tolist(), tree.children_right.tolist()
    level = [(0, 0)]
    for _ in range(depth):
        nodes = [node for node, _ in level]
        features += np.maximum(tree.feature[nodes], 0).tolist()
        thresholds += tree.threshold[nodes].tolist()
        level = [
            (side[node], steps + 1) if side[node] >= 0 else (node, steps)
            for node, steps in level
            for side in (left, right)
        ]
    sizes = tree.n_node_samples.tolist()
    return features, thresholds, [steps + remaining[sizes[node]] for node, steps in level]


def fit_forest(genome: Survey, seed: int) -> Forest:
    from sklearn.ensemble import IsolationForest  # slow to import, and MD does without

    linear = Linear(genome.moments.mean, standardiser(genome).projection.astype(np.float32))
    forest = IsolationForest(random_state=seed).fit(linear.project(genome.sample).T)
    depth = int(np.ceil(np.log2(forest.max_samples_)))
    remaining = mean_path_lengths(forest.max_samples_).tolist()
    heaps = (_as_heap(tree.tree_, depth, remaining) for tree in forest.estimators_)
    features, thresholds, lengths = zip(*heaps, strict=True)
    # Rounded down, a float32 threshold splits float32 values as the float64 one does.
    exact = np.array(thresholds)
    rounded = exact.astype(np.float32)
    rounded = np.where(rounded > exact, np.nextafter(rounded, np.float32(-np.inf)), rounded)
    relative_lengths = np.array(lengths) / remaining[-1]
    return Forest(linear.mean, linear.projection, np.array(features, np.uint8), rounded, relative_lengths)


def fit_support_vectors(genome: Survey) -> SupportVectors:
    from sklearn.svm import OneClassSVM

    standardising = standardiser(genome).projection
    gamma = 1 / len(standardising)
    linear = Linear(genome.moments.mean, np.linalg.qr(standardising, mode="r") * np.sqrt(2 * gamma / np.log(2)))
    stretches = genome.sample.shape[1]
    evenly = np.linspace(0, stretches - 1, min(stretches, _SVM_BATCHES * _SVM_BATCH_SIZE)).round().astype(int)
    points = linear.project(genome.sample[:, evenly]).T
    fits = [OneClassSVM(gamma=np.log(2) / 2, nu=0.5).fit(points[first::_SVM_BATCHES]) for first in range(_SVM_BATCHES)]
    weights = np.concatenate([fit.dual_coef_[0] for fit in fits]) / _SVM_BATCHES
    vectors = np.vstack([fit.support_vectors_ for fit in fits])
    return SupportVectors(linear.mean, linear.projection, vectors, np.log2(weights))


def fit_detector(name: str, genome: Survey, seed: int) -> Detector:
    """`name` is MD, IF or SVM."""
    if name == "MD":
        return fit_mahalanobis(genome)
    return fit_forest(genome, seed) if name == "IF" else fit_support_vectors(genome)
