"""The window kernels against a plain twin, and what must not change them."""

import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from scipy import stats
from scipy.spatial.distance import pdist, squareform
from support import linked_dosages

from genomaly.errors import InputError
from genomaly.scan.signals import bin_signals
from genomaly.scan.statistics import contig_statistics, window_statistics


def plain_distances(window):
    """Per SNP called in both, and as a plain sum. The first is NaN for a pair that shares no call."""
    called = (window >= 0).T.astype(float)
    sums = sum(pdist(site[:, None], "cityblock") * pdist((site >= 0)[:, None], np.dot) for site in window)
    shared = pdist(called, np.dot)
    return np.divide(sums, shared, out=np.full_like(sums, np.nan), where=shared > 0), sums


def plain_fill(dosages, width):
    filled = dosages.copy()
    for snp in np.flatnonzero((dosages < 0).any(axis=1)):
        first = np.clip(snp - width // 2, 0, len(dosages) - width)
        distances, sums = (
            squareform(np.nan_to_num(d, nan=1e9)) for d in plain_distances(dosages[first : first + width])
        )
        for sample in np.flatnonzero(dosages[snp] < 0):
            ranks = []
            for genotype in set(dosages[snp]) - {-1}:
                carriers = dosages[snp] == genotype
                near = distances[sample, carriers]
                ranks.append((near.min(), -sum(near == near.min()), -len(near), sums[sample, carriers].sum(), genotype))
            filled[snp, sample] = min(ranks)[-1]
    return filled


def plain_statistics(dosages, width):
    filled, rows = plain_fill(dosages, width), []
    for first in range(len(dosages) - width + 1):
        distances = plain_distances(dosages[first : first + width])[0]
        distances = distances[~np.isnan(distances)]
        shape = [stats.skew(distances), stats.kurtosis(distances)] if np.ptp(distances) else [0, 0]
        counts = [count for _, count in Counter(map(bytes, filled[first : first + width].T.copy())).most_common()]
        rows.append([distances.mean(), distances.var(), *shape, *np.array([*counts, 0, 0, 0][:4]) / dosages.shape[1]])
    return np.array(rows)


@pytest.mark.parametrize("seed", range(24))
def test_kernels_match_their_twin(seed):
    rng = np.random.default_rng(seed)
    samples, width = rng.choice([4, 5, 8, 16, 17, 32, 33]), rng.choice([3, 7, 11])
    dosages = linked_dosages(seed, 30, samples, ploidy=rng.choice([1, 2, 2, 4]), missing=[0, 0.01, 0.2][seed % 3])
    np.testing.assert_allclose(window_statistics(dosages, width), plain_statistics(dosages, width), atol=1e-9)


def test_wide_polyploid_windows_do_not_overflow():
    dosages = np.random.default_rng(1).choice([0, 16], (2001, 9)).astype(np.int8)
    dosages[:, :2] = 0, 16
    distances = pdist(dosages.T, "cityblock") / 2001
    expected = [distances.mean(), distances.var(), stats.skew(distances), stats.kurtosis(distances)]
    np.testing.assert_allclose(window_statistics(dosages, 2001)[0, :4], expected, rtol=1e-9)


@pytest.mark.parametrize("missing", [0, 0.05])
@pytest.mark.parametrize("seed", range(4))
def test_sample_order_and_allele_labels_change_nothing(seed, missing):
    rng = np.random.default_rng(seed)
    dosages = linked_dosages(seed, 600, 40, missing=missing)
    swapped = np.where((rng.random((600, 1)) < 0.5) & (dosages >= 0), 2 - dosages, dosages)
    expected = window_statistics(dosages)
    np.testing.assert_allclose(window_statistics(rng.permutation(dosages, axis=1)), expected, atol=1e-10)
    np.testing.assert_allclose(window_statistics(swapped), expected, atol=1e-10)


@pytest.mark.parametrize("missing", [0, 0.05])
@pytest.mark.parametrize(("chunk", "block", "threads"), [(1, 64, 1), (37, 32, 3), (1300, 1280, 2), (70, 2048, 1)])
def test_chunks_blocks_and_threads_change_nothing(chunk, block, threads, missing):
    dosages, positions = linked_dosages(5, 1300, 20, missing=missing), np.arange(1300) * 7
    snps = {"pos": positions, "dosages": dosages, "skipped": np.arange(1300) // 100}
    chunks = [{name: values[i : i + chunk] for name, values in snps.items()} for i in range(0, 1300, chunk)]
    results, bins = zip(*contig_statistics(chunks, 51, 2, threads, block), strict=True)
    for name, expected in bin_signals(snps, 2).items():
        np.testing.assert_allclose(np.concatenate([each[name] for each in bins]), expected, 1e-6, err_msg=name)
    assert np.concatenate([result["pos"] for result in results]).tolist() == positions[25:-25].tolist()
    assert np.array_equal(np.vstack([result["statistics"] for result in results]), window_statistics(dosages))


@pytest.mark.parametrize("width", [3, 51, 63])
def test_grouping_equal_genotypes_changes_nothing(width, monkeypatch):
    dosages = linked_dosages(width, 200, 60)[:, np.random.default_rng(0).integers(60, size=400)]
    monkeypatch.setattr("genomaly.scan.statistics.distance_moments", None)
    grouped = window_statistics(dosages, width)
    monkeypatch.undo()
    monkeypatch.setattr("genomaly.scan.statistics._FEWEST_TO_GROUP", 1000)
    np.testing.assert_allclose(grouped, window_statistics(dosages, width), atol=1e-10)


def test_a_missing_call_does_not_make_a_genotype_unique():
    dosages = np.repeat(np.random.default_rng(0).integers(3, size=(51, 2)), [7, 3], axis=1).astype(np.int8)
    dosages[np.arange(10) * 5, np.arange(10)] = -1
    assert window_statistics(dosages)[0, 4:].tolist() == [0.7, 0.3, 0, 0]


def test_identical_samples_have_no_skewness_or_kurtosis():
    assert window_statistics(np.ones((51, 6), np.int8)).tolist() == [[0, 0, 0, 0, 1, 0, 0, 0]]


@pytest.mark.parametrize("dosages", [np.zeros((60, 5)), np.full((60, 5), -2), np.zeros(60, int)])
def test_other_arrays_are_refused(dosages):
    with pytest.raises(InputError, match="-1 for a missing call"):
        window_statistics(dosages)


def test_a_kernel_loaded_from_the_cache_gives_the_bits_it_gave_when_compiled(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    np.save(tmp_path / "dosages.npy", linked_dosages(2, 900, 24, missing=0.01))
    script = (
        "import sys, numpy; from genomaly.scan.statistics import window_statistics; "
        "numpy.save(sys.argv[1], window_statistics(numpy.load('dosages.npy')))"
    )
    for run in "compiled", "loaded":
        subprocess.run([sys.executable, "-c", script, run], cwd=tmp_path, check=True)
        assert list((tmp_path / "cache").rglob("*distance_moments*"))
    np.testing.assert_array_equal(np.load(tmp_path / "loaded.npy"), np.load(tmp_path / "compiled.npy"))
