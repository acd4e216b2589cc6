"""A matrix's table of features: the test for each, with q-values and two classical tests beside it."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from genomaly.aberration.adjustment import Adjustment
from genomaly.aberration.enrichment import Enrichment, Labels, enrichments, standardised
from genomaly.aberration.options import Options
from genomaly.aberration.regression import group_effects
from genomaly.aberration.walk import TIE
from genomaly.arrays import Array, Floats
from genomaly.errors import InputError
from genomaly.stats.moderated_t import moderated_t
from genomaly.stats.multiple_testing import benjamini_hochberg
from genomaly.stats.rank_sum import rank_sum_p

Columns = dict[str, Array]

SIDES = {"cases": ("cases",), "controls": ("controls",), "both": ("cases", "controls")}


def feature_seeds(names: Iterable[str], seed: int, stream: str) -> list[int]:
    """A feature's permutations follow from its name, not from its place in the matrix."""
    digests = (hashlib.blake2b(f"{seed} {stream} {name}".encode(), digest_size=8).digest() for name in names)
    return [int.from_bytes(digest, "little") for digest in digests]


def enrichment_columns(values: Floats, labels: Labels, options: Options, seeds: Sequence[int]) -> Columns:
    results = zip(*enrichments(values, labels, options, seeds), strict=True)
    return {name: np.array(column) for name, column in zip(Enrichment._fields, results, strict=True)}


def joined(parts: Sequence[Mapping[str, Array]]) -> Columns:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def block_columns(
    values: Floats,
    names: Sequence[str],
    first_row: int,
    adjustment: Adjustment,
    labels: Labels,
    options: Options,
    aberrant_in: str,
    seed: int,
) -> Columns:
    """All that can be said of some features without the others: a row for each feature and tested group."""
    if aberrant_in not in SIDES:
        raise InputError("`aberrant_in` must be cases, controls or both.")
    adjusted, fit = adjustment.apply(values, labels.is_case)
    z = standardised(adjusted)
    shared = group_effects(fit) | {"row": first_row + 1 + np.arange(len(values))}
    shared["variance"][~z.any(axis=1)] = np.nan
    shared["wilcoxon_p"] = rank_sum_p(np.where(np.isnan(adjusted), np.nan, z), labels.is_case, TIE)
    sides = []
    for side in SIDES[aberrant_in]:
        seeds = feature_seeds(names, seed, side)
        tested = enrichment_columns(adjusted, labels if side == "cases" else labels.swapped(), options, seeds)
        if side == "controls":
            for one, other in (("cases", "controls"), ("aberrant_cases", "aberrant_controls")):
                tested[one], tested[other] = tested[other], tested[one]
        sides.append(tested | shared | {"aberrant_in": np.full(len(values), side)})
    return joined(sides)


def feature_table(parts: Sequence[Mapping[str, Array]], names: Sequence[str], genes: Sequence[str] = ()) -> Columns:
    """The blocks of a whole matrix as one table, from the smallest p on."""
    found = joined(parts)
    index = found["row"] - 1
    once = np.unique(index, return_index=True)[1]
    t, limma_p = moderated_t(*(found[name][once] for name in ("difference", "unscaled_sd", "variance", "df")))
    table = {"feature": np.array(names, object)[index]}
    if genes:
        table["gene"] = np.array(genes, object)[index]
    table |= {name: found[name] for name in ("aberrant_in", "score", "direction", "cutoff", "r", "p")}
    table["q"] = benjamini_hochberg(found["p"])
    rest = ("log10_p_se", "p_method", "aberrant_cases", "aberrant_controls", "cases", "controls", "difference")
    table |= {name: found[name] for name in rest}
    table |= {"limma_t": t[index], "limma_p": limma_p[index], "limma_q": benjamini_hochberg(limma_p)[index]}
    table |= {"wilcoxon_p": found["wilcoxon_p"], "wilcoxon_q": benjamini_hochberg(found["wilcoxon_p"][once])[index]}
    table["row"] = found["row"]
    order = np.lexsort((index, -found["score"].round(9), found["p"]))
    return {name: column[order] for name, column in table.items()}
