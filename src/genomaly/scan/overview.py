"""A genome's windows thinned to what a figure can show."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from genomaly.arrays import Floats, Ints
from genomaly.io.chunks import Chunk


@dataclass(frozen=True)
class Overview:
    """The best window of each run of windows, contig by contig."""

    contigs: list[str]
    contig_index: Ints
    positions: Ints
    values: Floats

    def along_genome(self) -> tuple[Floats, Floats]:
        """Each point's place on one axis for all contigs, and where each contig begins on it."""
        lengths = np.zeros(len(self.contigs))
        np.maximum.at(lengths, self.contig_index, self.positions)
        offsets = np.concatenate([[0], np.cumsum(lengths)])
        return offsets[self.contig_index] + self.positions, offsets


def best_of_each_run(values: Floats, run: int) -> Ints:
    """The index of the largest of every `run` values."""
    runs = np.pad(values, (0, -len(values) % run), constant_values=-np.inf).reshape(-1, run)
    return runs.argmax(axis=1) + run * np.arange(len(runs))


def overview(chunks: Iterable[Chunk], column: str, rows: int, most_points: int = 20_000) -> Overview:
    """`rows` is about how many rows the chunks hold."""
    run = max(1, rows // most_points)
    contigs: dict[str, int] = {}
    points = []
    for contig, columns in chunks:
        best = best_of_each_run(columns[column], run)
        index = contigs.setdefault(contig, len(contigs))
        points.append((np.full(len(best), index), columns["pos"][best], columns[column][best]))
    return Overview(list(contigs), *map(np.concatenate, zip(*points, strict=True)))


def quantile_points(values: Iterable[Floats], resolution: float = 1e-3) -> tuple[Floats, Floats]:
    """Expected and observed -log10 p for a QQ plot, from a histogram that is even in log(1 + value)."""
    counts = np.zeros(int(25 / resolution))
    for chunk in values:
        counts += np.bincount((np.log1p(chunk) / resolution).astype(int), minlength=len(counts))
    cells = np.flatnonzero(counts)[::-1]
    ranks = np.cumsum(counts[cells]) - counts[cells] / 2
    return -np.log10(ranks / counts.sum()), np.expm1((cells + 0.5) * resolution)
