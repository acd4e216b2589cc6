"""Compiled kernels of the window statistics.

Dosages are SNPs x samples, -1 where missing. The pairs of n samples lie in one flat array: entry (k - 1) n + i is the
pair of sample i and sample (i + k) mod n. Its first n (n - 1) / 2 entries are each pair once, and a row of it is one
vector operation on the dosages and a shifted copy.
"""

import numpy as np
from numba import njit

from genomaly.arrays import Array
from genomaly.bits import count_bits

_LANES = 32  # rows are padded to a multiple of this, so that no loop ends in scalar steps
# Kernels that sum freely must be inlined. A call goes to one optimised copy in the process that compiles and to another
# in those that load numba's cache, and the two round differently.
_SUM_FREELY = {"reassoc", "contract", "nsz"}


@njit(cache=True)
def _repeat(row: Array, out: Array) -> None:
    for index in range(len(row)):
        out[index] = out[index + len(row)] = row[index]


@njit(cache=True)
def _slide(samples: int, new: Array, old: Array, change: Array, distances: Array) -> None:
    """Add one SNP's differences and take away another's. Neither has a missing call."""
    padded = len(change)
    for shift in range(1, samples // 2 + 1):
        row = distances[(shift - 1) * samples :]
        new_other, old_other = new[shift:], old[shift:]
        for i in range(padded):
            gain = np.int16(abs(np.int16(new[i] - new_other[i]))) - np.int16(abs(np.int16(old[i] - old_other[i])))
            row[i] += np.int16(gain) & change[i]


@njit(cache=True)
def _slide_with_missing(samples: int, new: Array, old: Array, change: Array, distances: Array, lost: Array) -> None:
    """As `_slide`. `lost` counts for each pair the SNPs at which either lacks a call."""
    padded = len(change)
    for shift in range(1, samples // 2 + 1):
        row, lost_row = distances[(shift - 1) * samples :], lost[(shift - 1) * samples :]
        new_other, old_other = new[shift:], old[shift:]
        for i in range(padded):
            new_gap, old_gap = np.int16(new[i] | new_other[i]) >> 15, np.int16(old[i] | old_other[i]) >> 15
            gain = np.int16(abs(np.int16(new[i] - new_other[i]))) & ~new_gap
            loss = np.int16(abs(np.int16(old[i] - old_other[i]))) & ~old_gap
            row[i] += np.int16(gain - loss) & change[i]
            lost_row[i] += np.int16(old_gap - new_gap) & change[i]


@njit(forceinline=True, fastmath=_SUM_FREELY)
def _power_sums(distances: Array) -> tuple[float, float, float, float, float, float]:
    """The count, a centre, and the first four power sums about it: whole numbers, and exact below 2^53."""
    centre = np.int32(distances[0])
    first = second = third = fourth = 0.0
    for pair in range(len(distances)):
        deviation = np.float64(np.int32(distances[pair] - centre))
        square = deviation * deviation
        first += deviation
        second += square
        third += square * deviation
        fourth += square * square
    return float(len(distances)), float(centre), first, second, third, fourth


@njit(forceinline=True, fastmath=_SUM_FREELY, error_model="numpy")
def _power_sums_with_missing(
    distances: Array, lost: Array, width: int
) -> tuple[float, float, float, float, float, float]:
    """As `_power_sums`, of the distances per SNP called in both. A pair with no such SNP is left out."""
    centre = 0.0
    for pair in range(len(distances)):
        if lost[pair] < width:
            centre = distances[pair] / (width - lost[pair])
            break
    count = first = second = third = fourth = 0.0
    for pair in range(len(distances)):
        shared = np.int16(width - lost[pair])
        weight = np.float64(min(shared, np.int16(1)))  # a branch would keep the loop from the vector lanes
        deviation = (np.float64(distances[pair]) / np.float64(max(shared, np.int16(1))) - centre) * weight
        square = deviation * deviation
        count += weight
        first += deviation
        second += square
        third += square * deviation
        fourth += square * square
    return count, centre, first, second, third, fourth


@njit(cache=True)
def _set_moments(sums: tuple[float, float, float, float, float, float], unit: float, out: Array) -> None:
    count, centre, first, second, third, fourth = sums
    out[:4] = 0
    if count == 0:
        return
    shift, second, third, fourth = first / count, second / count, third / count, fourth / count
    variance = second - shift**2
    out[0] = (centre + shift) * unit
    if variance > 0:
        out[1] = variance * unit**2
        out[2] = (third - 3 * shift * second + 2 * shift**3) / (variance * np.sqrt(variance))
        out[3] = (fourth - 4 * shift * third + 6 * shift**2 * second - 3 * shift**4) / variance**2 - 3


@njit(cache=True, inline="always")
def _pair(sample: int, shift: int, samples: int) -> tuple[np.uint64, np.uint64]:
    """The sample `shift` places on, and the entry of their pair."""
    other = sample + shift - (samples if sample + shift >= samples else 0)
    forward = 2 * shift <= samples
    return np.uint64(other), np.uint64(
        (shift - 1) * samples + sample if forward else (samples - shift - 1) * samples + other
    )


@njit(cache=True, error_model="numpy")
def _fill_from_nearest(calls: Array, distances: Array, lost: Array, width: int, filled: Array) -> None:
    """Give each missing call the genotype of the nearest sample that has one.

    Ties go to the genotype with more samples at that distance, then with more samples in all, then with the smaller
    sum of distances: none of these knows the order of the samples, or which allele is REF.
    """
    samples, genotypes = len(calls), calls.max() + 1
    tallies = np.zeros((3, genotypes + 1), np.int64)  # the last column takes the missing calls
    at_nearest, carriers, total = tallies[0], tallies[1], tallies[2]
    for call in calls:
        carriers[call] += 1
    apart = np.empty(samples)
    for sample in range(samples):
        if calls[sample] >= 0:
            continue
        nearest = np.inf
        for shift in range(1, samples):
            other, pair = _pair(sample, shift, samples)
            apart[other] = (distances[pair] / (width - lost[pair]) if lost[pair] < width else 1e9) + 1e18 * (
                calls[other] < 0
            )
            nearest = min(nearest, apart[other])
        apart[sample] = np.inf
        at_nearest[:], total[:] = 0, 0
        for index in range(samples):
            if apart[index] == nearest:
                at_nearest[calls[index]] += 1
        if np.count_nonzero(at_nearest) > 1:
            for shift in range(1, samples):
                other, pair = _pair(sample, shift, samples)
                total[calls[other]] += distances[pair]
        best = 0
        for genotype in range(1, genotypes):
            if (at_nearest[genotype], carriers[genotype], -total[genotype]) > (
                at_nearest[best],
                carriers[best],
                -total[best],
            ):
                best = genotype
        filled[sample] = best


@njit(cache=True, nogil=True)
def distance_moments(dosages: Array, width: int, out: Array) -> Array:
    """Set the first four columns of `out`, a row for each window. Returns the dosages with missing calls filled.

    A call is filled from the window centred on its SNP, or at either end from the first or last window.
    """
    snps, samples = dosages.shape
    pairs, padded = samples * (samples - 1) // 2, -(-samples // _LANES) * _LANES
    distances = np.zeros(samples * (samples // 2) + padded, np.int16)
    lost = np.zeros_like(distances)
    new, old = np.zeros(2 * padded, np.int16), np.zeros(2 * padded, np.int16)
    change = np.zeros(padded, np.int16)  # all bits set where an entry is no padding
    change[:samples] = -1
    filled = dosages.copy()
    has_gap = np.zeros(snps, np.bool_)
    gaps = 0
    for snp in range(snps):
        _repeat(dosages[snp], new)
        bits = 0
        for sample in range(samples):
            bits |= dosages[snp, sample]
        has_gap[snp] = bits < 0
        gap_leaves = snp >= width and has_gap[snp - width]
        gaps += int(has_gap[snp]) - int(gap_leaves)
        if snp >= width:
            _repeat(dosages[snp - width], old)
        if has_gap[snp] or gap_leaves:
            _slide_with_missing(samples, new, old, change, distances, lost)
        else:
            _slide(samples, new, old, change, distances)
        window = snp - width + 1
        if window < 0:
            continue
        if gaps == 0:
            _set_moments(_power_sums(distances[:pairs]), 1 / width, out[window])
            continue
        _set_moments(_power_sums_with_missing(distances[:pairs], lost[:pairs], width), 1.0, out[window])
        middle = window + width // 2
        for site in range(middle if window else 0, middle + 1 if snp < snps - 1 else snps):
            if has_gap[site]:
                _fill_from_nearest(dosages[site], distances, lost, width, filled[site])
    return filled


@njit(cache=True, nogil=True)
def genotype_frequencies(dosages: Array, width: int, keys: Array, out: Array) -> None:
    """Set the last four columns of `out` to the shares of the commonest multilocus genotypes. No call is missing.

    A genotype is known by the sum of its dosages times the SNPs' random 64-bit `keys`.
    """
    snps, samples = dosages.shape
    bits = int(np.ceil(np.log2(samples))) + 4
    hashes = np.zeros(samples, np.uint64)
    slot_hash, slot_count = np.zeros(1 << bits, np.uint64), np.zeros(1 << bits, np.int32)
    slots = np.empty(samples, np.uint64)
    for snp in range(snps):
        for sample in range(samples):
            hashes[sample] += keys[snp] * np.uint64(dosages[snp, sample])
        if snp >= width:
            for sample in range(samples):
                hashes[sample] -= keys[snp - width] * np.uint64(dosages[snp - width, sample])
        if snp < width - 1:
            continue
        for sample in range(samples):
            slot = hashes[sample] >> np.uint64(64 - bits)
            while (slot_count[slot] != 0) & (slot_hash[slot] != hashes[sample]):
                slot = (slot + np.uint64(1)) & np.uint64((1 << bits) - 1)
            slot_hash[slot], slots[sample] = hashes[sample], slot
            slot_count[slot] += 1
        first = second = third = fourth = 0
        for slot in slots:
            count = slot_count[slot]
            slot_count[slot] = 0
            fourth, third = max(fourth, min(third, count)), max(third, min(second, count))
            second, first = max(second, min(first, count)), max(first, count)
        row = out[snp - width + 1]
        row[4], row[5], row[6], row[7] = first / samples, second / samples, third / samples, fourth / samples


@njit(cache=True, nogil=True)
def grouped_distance_moments(dosages: Array, width: int, out: Array) -> None:
    """As `distance_moments`, comparing each distinct genotype once. Dosages are 0, 1 or 2, and `width` at most 64.

    A genotype is two words: a bit for each SNP with a dosage of at least 1, and one for each with 2.
    """
    snps, samples = dosages.shape
    bits = int(np.ceil(np.log2(samples))) + 2
    some, both = np.zeros(samples, np.uint64), np.zeros(samples, np.uint64)
    group_some, group_both, sizes = some.copy(), both.copy(), np.zeros(samples, np.int64)
    group_at, pairs_at = np.empty(1 << bits, np.int64), np.empty(2 * width + 1, np.int64)
    window = np.uint64(0xFFFFFFFFFFFFFFFF) >> np.uint64(64 - width)
    for snp in range(snps):
        for sample in range(samples):
            some[sample] = (some[sample] << np.uint64(1) | np.uint64(dosages[snp, sample] > 0)) & window
            both[sample] = (both[sample] << np.uint64(1) | np.uint64(dosages[snp, sample] > 1)) & window
        if snp < width - 1:
            continue
        group_at[:], pairs_at[:], groups = -1, 0, 0
        for sample in range(samples):
            mixed = some[sample] * np.uint64(0x9E3779B97F4A7C15) + both[sample] * np.uint64(0xBF58476D1CE4E5B9)
            slot = np.int64(mixed >> np.uint64(64 - bits))
            at = group_at[slot]
            while at >= 0 and (group_some[at] != some[sample] or group_both[at] != both[sample]):
                slot = (slot + 1) & ((1 << bits) - 1)
                at = group_at[slot]
            if at < 0:
                group_at[slot] = at = groups
                group_some[at], group_both[at], sizes[at] = some[sample], both[sample], 0
                groups += 1
            pairs_at[0] += sizes[at]
            sizes[at] += 1
        for one in range(groups):
            own_some, own_both, size = group_some[one], group_both[one], sizes[one]
            for other in range(one):
                pairs_at[count_bits(own_some ^ group_some[other]) + count_bits(own_both ^ group_both[other])] += (
                    size * sizes[other]
                )
        centre = pairs_at.argmax()
        count = first = second = third = fourth = 0.0
        for distance in range(len(pairs_at)):
            pairs, deviation = float(pairs_at[distance]), float(distance - centre)
            count += pairs
            first += pairs * deviation
            second += pairs * deviation**2
            third += pairs * deviation**3
            fourth += pairs * deviation**4
        _set_moments((count, float(centre), first, second, third, fourth), 1 / width, out[snp - width + 1])
