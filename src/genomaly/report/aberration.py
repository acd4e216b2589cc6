"""A study's section of the report."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from genomaly.errors import listing
from genomaly.io.files import read_json
from genomaly.io.results import read_result
from genomaly.report.section import Picture, Section, Table

_TOP_ROWS = 50
_SHOWN = "feature gene aberrant_in direction r aberrant_cases aberrant_controls cutoff score p q limma_p wilcoxon_p"
_WEIGHTS = {"sd": "its absolute z-score", "mad": "its distance from the median in scaled MADs"}


def _warnings(found: dict[str, Any], settings: dict[str, Any]) -> Iterator[str]:
    if found["apparent_scale"] == "counts":
        yield (
            "The values look like raw counts and were taken as they are. Differences in sequencing depth can then pass "
            "for aberrations. Set `transform: counts` to normalise and log them."
        )
    if found["apparent_scale"] == "unlogged":
        yield (
            "The values look unlogged, so a few large ones will govern the weights and the hidden factors. Set "
            "`transform: log2` for intensities, or `transform: counts` for estimated counts."
        )
    if found["group_share_of_factors"] > 0.2:
        yield (
            f"The hidden factors explain {found['group_share_of_factors']:.0%} of the difference between cases and "
            "controls, and whatever goes with them was removed. If that is the disease and not a batch, set "
            "`hidden_factors: 0` to see it."
        )
    if found["samples_in_mixed_strata"] < 0.7 * (samples := found["cases"] + found["controls"]):
        yield (
            f"Only {found['samples_in_mixed_strata']} of {samples} samples have a counterpart in the other group, "
            "given the covariates and hidden factors. The others tell the test nothing, so it has little power."
        )
    if absent := found["left_out"].get("not in the matrix"):
        yield f"{absent} samples of the sheet are not in the matrix. samples.tsv names them."
    if found["bounded_p"]:
        yield f"{found['bounded_p']:,} p-values are upper bounds; `smallest_p` is {settings['smallest_p']:g}."


def _account(found: dict[str, Any]) -> dict[str, str]:
    def counted(counts: dict[str, int]) -> str:
        return listing((f"{count:,} ({reason})" for reason, count in counts.items()), 20)

    account = {
        "Matrix": f"{found['format']}: {found['features']:,} features, {found['missing_values']:,} missing values",
        "Features not tested": counted(found["untested"]),
        "Samples": f"{found['cases']:,} cases and {found['controls']:,} controls",
        "Labels taken as controls": listing(found["control_labels"]),
        "Samples left out": counted(found["left_out"]),
        "In the matrix but not in the sheet": listing(found["not_in_sheet"]),
        "Covariates": listing((f"{name} ({kind})" for name, kind in found["covariates"].items()), 50),
        "Hidden factors": f"{found['hidden_factors']}, explaining {found['group_share_of_factors']:.0%} of the group",
        "Strata for permutation": str(found["strata"]),
    }
    if found["repeated_names"]:
        account["Features that repeat a name"] = f"{found['repeated_names']:,}, each tested by itself"
    if found["respelled"]:
        account["Matched by a near spelling"] = listing(f"{one} = {other}" for one, other in found["respelled"].items())
    return account


def _methods(found: dict[str, Any], settings: dict[str, Any]) -> Iterator[str]:
    if settings["transform"] != "none":
        normalised = "divided by median-of-ratios size factors and " * (settings["transform"] == "counts")
        yield f"Values were {normalised}transformed to log2(x + 1)."
    removed = [
        *found["covariates"],
        *[f"{found['hidden_factors']} principal components"] * (found["hidden_factors"] > 0),
    ]
    if removed:
        yield f"We regressed {listing(removed, 50)} out of each feature."
    side = "the cases and in the controls" if settings["aberrant_in"] == "both" else f"the {settings['aberrant_in']}"
    ends = "low or high" if settings["direction"] == "both" else settings["direction"]
    weights = "all samples equally"
    if settings["weights"] != "equal":
        weights = f"each sample by {_WEIGHTS[settings['weights']]} (at least {settings['weight_floor']:g})"
    yield (
        f"Each feature was tested in {found['cases']} cases and {found['controls']} controls for enrichment of {ends} "
        f"values in {side} (Mezlini et al. 2021), weighting {weights}"
        f"{', with the enrichment at the opposite end subtracted' * settings['discount_variance']}."
    )
    strata = f" within {found['strata']} strata of the propensity to be a case (Rosenbaum 1984)" * (found["strata"] > 1)
    ties = "Equal scores were ranked by the difference in means. " * settings["break_ties"]
    inflation = f"Log p was divided by {found['inflation']:.3f}, the variance inflation that the regression leaves. "
    yield (
        f"P-values came from permuting the labels{strata}, for each feature until {settings['exceedances']} "
        "permutations reached its score (Besag and Clifford 1991), and small ones from adaptive multilevel splitting. "
        f"{ties}{inflation * (found['inflation'] >= 1.0005)}"
        f"The false discovery rate was held at {found['fdr']:g} (Benjamini and Hochberg 1995). Moderated t "
        "(Smyth 2004) and Wilcoxon tests were computed for comparison."
    )
    if settings["biomarkers"]:
        yield (
            f"For biomarkers, {settings['biomarker_held_out']:.0%} of each group was held out, and all fitting and "
            f"testing was repeated on the rest. Up to {settings['biomarker_features']} features with "
            f"r < {settings['biomarker_max_r']:g} entered a lasso logistic regression and a random forest."
        )


def _blocks(folder: Path, found: dict[str, Any], settings: dict[str, Any]) -> Iterator[Table | Picture]:
    features = read_result(folder / "features.tsv", text=["feature", "gene", "direction"]).head(_TOP_ROWS)
    caption = "r is the share of the group at or beyond the cut-off, which is on the adjusted scale."
    shown = features[[name for name in _SHOWN.split() if name in features]]
    yield Table("Top features", caption, shown, folder / "features.tsv")
    caption = "Left: the running score, over a tick for each case (red) and control (blue). Shaded values are aberrant."
    yield Picture("The strongest features", caption, folder / "top_features.png")
    caption = "With shuffled labels the points should follow the line. Correlated features may stray beyond the band."
    yield Picture("QQ plots", caption, folder / "qq.png")
    caption = "Features above the line are more significant by aberration enrichment than by a difference in means."
    yield Picture("Against the moderated t", caption, folder / "limma.png")
    if found["hidden_factors"]:
        caption = "group_share is how much of the case-control difference a factor explains, and so takes away."
        yield Table("Hidden factors", caption, read_result(folder / "factors.tsv"), folder / "factors.tsv")
    if settings["biomarkers"]:
        path = folder / "biomarkers/metrics.tsv"
        caption = "Areas under the precision-recall curve in the held-out samples, with 95% bootstrap intervals."
        yield Table("Biomarkers", caption, read_result(path), path)


def section(folder: Path, name: str, settings: dict[str, Any]) -> Section:
    found = read_json(folder / "summary.json")
    findings = [f"{name}: {found['hits']:,} hits among {found['features']:,} features at q ≤ {found['fdr']:g}."]
    if found["hits"]:
        findings.append(
            f"{found['heterogeneous_hits']:,} are aberrant in under 30% of their group, and the moderated t misses "
            f"{found['hits_that_limma_misses']:,}."
        )
    findings.append(f"With shuffled labels there are {found['shuffled_hits']:,} among {found['shuffled_features']:,}.")
    citations = [
        "Mezlini, Das and Goldenberg (2021). Finding associations in a heterogeneous setting: statistical test for "
        "aberration enrichment. Genome Medicine.",
        "Besag and Clifford (1991). Sequential Monte Carlo p-values. Biometrika.",
        "Benjamini and Hochberg (1995). Controlling the false discovery rate. J. R. Stat. Soc. B.",
        "Smyth (2004). Linear models and empirical Bayes methods for assessing differential expression in microarray "
        "experiments. Statistical Applications in Genetics and Molecular Biology.",
    ]
    if found["strata"] > 1:
        citations.append(
            "Rosenbaum (1984). Conditional permutation tests and the propensity score in observational studies. "
            "Journal of the American Statistical Association."
        )
    return Section(
        f"Aberration enrichment: {name}",
        findings,
        _account(found),
        list(_blocks(folder, found, settings)),
        " ".join(_methods(found, settings)),
        citations,
        list(_warnings(found, settings)),
    )
