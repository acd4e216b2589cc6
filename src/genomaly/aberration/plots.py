"""The figures of a study."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy import special

from genomaly.aberration.enrichment import Labels, walks
from genomaly.aberration.hits import HETEROGENEOUS_R
from genomaly.aberration.options import ENDS, Options
from genomaly.aberration.walk import NO_STOP, running_scores
from genomaly.arrays import Floats
from genomaly.figures import BLUE, GREY, MINUS_LOG_P, ORANGE, VERMILION, new_figure

_TOP_FEATURES = 4
_NAMED_POINTS = 5


def _short(name: str) -> str:
    return name if len(name) <= 24 else name[:23] + "…"


def features_to_show(table: pd.DataFrame, fdr: float) -> pd.DataFrame:
    """The two best, then the best heterogeneous hits, which broad shifts would otherwise crowd out."""
    tested = table.dropna(subset="p").reset_index(drop=True)
    preferred = (tested.index < 2) | ((tested.q <= fdr) & (tested.r < HETEROGENEOUS_R))
    return pd.concat([tested[preferred], tested[~preferred]]).head(_TOP_FEATURES).sort_index()


def _running_score(axes: Axes, result: Mapping[str, Any], values: Floats, labels: Labels, options: Options) -> None:
    [(walk, order)] = walks(values[None], labels if result["aberrant_in"] == "cases" else labels.swapped(), options)
    assert walk is not None
    end = ENDS.index(result["direction"])
    curve = running_scores(walk)[end]
    stops = np.flatnonzero(curve > NO_STOP / 2)
    axes.plot(np.append(0, stops + 1), np.append(0, curve[stops]), color="black", linewidth=1)
    axes.axhline(0, color=GREY, linewidth=0.6)
    axes.axvspan(0, result["aberrant_cases"] + result["aberrant_controls"] + 0.5, color=ORANGE, alpha=0.2, linewidth=0)
    is_case = labels.is_case[order[::-1] if end else order][: len(curve)]
    for members, colour, height in ((is_case, VERMILION, 0.06), (~is_case, BLUE, 0)):
        places = np.flatnonzero(members) + 1
        axes.vlines(places, height, height + 0.05, colour, linewidth=0.7, transform=axes.get_xaxis_transform())
    bottom, top = axes.get_ylim()
    axes.set(xlabel=f"samples, from the {result['direction']}est", ylabel="running score")
    axes.set(xlim=(0, len(curve) + 1), ylim=(bottom - 0.15 * (top - bottom), top))


def _distributions(axes: Axes, result: Mapping[str, Any], values: Floats, labels: Labels) -> None:
    present = ~np.isnan(values)
    edges = np.histogram_bin_edges(values[present], int(np.clip(1.5 * np.sqrt(present.sum()), 8, 40))).tolist()
    for name, members, colour in (("cases", labels.is_case, VERMILION), ("controls", ~labels.is_case, BLUE)):
        own = values[members & present]
        label = f"{name}: {result[f'aberrant_{name}']} of {len(own)} aberrant"
        axes.hist(own, edges, weights=np.full(len(own), 1 / len(own)), histtype="step", color=colour, label=label)
    outer = edges[0] if result["direction"] == "low" else edges[-1]
    axes.axvspan(outer, result["cutoff"], color=ORANGE, alpha=0.2, linewidth=0)
    axes.set(xlabel="adjusted value", ylabel="share of the group", ylim=(0, 1.45 * axes.get_ylim()[1]))
    axes.legend(loc="upper left" if result["direction"] == "high" else "upper right", fontsize=8)


def top_features_plot(
    features: Sequence[tuple[Mapping[str, Any], Floats]], labels: Labels, options: Options, title: str
) -> Figure:
    """A line of two panels for each row of the feature table and its adjusted values."""
    figure = new_figure(9, 0.5 + 2 * max(len(features), 1), own_margins=True)
    inch = 1 / figure.get_figheight()
    figure.subplots_adjust(left=0.07, right=0.98, bottom=0.45 * inch, top=1 - 0.6 * inch, wspace=0.2, hspace=0.6)
    figure.suptitle(title if features else f"{title}: no feature could be tested", y=1 - 0.1 * inch)
    for line, (result, values) in enumerate(features):
        left, right = (figure.add_subplot(len(features), 2, 2 * line + column) for column in (1, 2))
        _running_score(left, result, values, labels, options)
        _distributions(right, result, values, labels)
        left.set_title(f"{_short(result['feature'])}: {result['direction']} in {result['aberrant_in']}", loc="left")
        right.set_title(f"r = {result['r']:.2f}, p = {result['p']:.2g}, q = {result['q']:.2g}", loc="left")
    return figure


def qq_plots(true_p: Floats, shuffled_p: Floats, title: str) -> Figure:
    """The band holds 95% of independent uniform p-values at each rank."""
    figure = new_figure(8, 3.8)
    figure.suptitle(title)
    for axes, name, p in zip(figure.subplots(1, 2), ("true", "shuffled"), (true_p, shuffled_p), strict=True):
        ordered = np.sort(p[~np.isnan(p)])
        axes.set(title=f"{name} labels, {len(ordered):,} tests", xlabel=f"expected {MINUS_LOG_P}")
        axes.set_ylabel(f"observed {MINUS_LOG_P}")
        if len(ordered):
            ranks = np.unique(np.rint(np.geomspace(1, len(ordered), 2000)).astype(int))
            expected = -np.log10(ranks / (len(ordered) + 1))
            low, high = (
                -np.log10(special.betaincinv(ranks, len(ordered) + 1 - ranks, each)) for each in (0.025, 0.975)
            )
            axes.fill_between(expected, low, high, color=GREY, alpha=0.25, linewidth=0)
            axes.plot(expected, expected, color="black", linewidth=0.8)
            axes.plot(expected, -np.log10(ordered[ranks - 1]), ".", color=BLUE, markersize=3, rasterized=True)
    return figure


def limma_plot(table: pd.DataFrame, fdr: float, title: str) -> Figure:
    figure = new_figure(5.5, 5)
    axes = figure.subplots()
    both = table.dropna(subset=["p", "limma_p"])
    x, y, hits = -np.log10(both.limma_p.to_numpy(float)), -np.log10(both.p.to_numpy(float)), (both.q <= fdr).to_numpy()
    rest = np.unique(np.round(x[~hits] + 1j * y[~hits], 2))  # points that would hide each other are drawn once
    axes.plot(rest.real, rest.imag, ".", color=GREY, markersize=2, rasterized=True, label=f"q > {fdr}")
    few = (both.r < HETEROGENEOUS_R).to_numpy()
    for chosen, colour, sign in ((hits & ~few, BLUE, "≥"), (hits & few, VERMILION, "<")):
        label = f"q ≤ {fdr}, r {sign} {HETEROGENEOUS_R}"
        axes.plot(x[chosen], y[chosen], ".", color=colour, markersize=5, rasterized=True, label=label)
    axes.axline((0, 0), slope=1, color="black", linewidth=0.8)
    reach = 1.1 * max(x.max(initial=1), y.max(initial=1))
    named: list[int] = []
    for point in np.flatnonzero(hits)[np.argsort((x - y)[hits])][:100]:
        is_clear = all(abs(y[point] - y[other]) > reach / 30 or abs(x[point] - x[other]) > reach / 4 for other in named)
        if is_clear and len(named) < _NAMED_POINTS:
            named.append(point)
            name = _short(both.feature.iloc[point])
            axes.annotate(name, (x[point], y[point]), (3, 2), textcoords="offset points", fontsize=7)
    axes.set(title=title, xlabel=f"{MINUS_LOG_P}, moderated t", ylabel=f"{MINUS_LOG_P}, aberration enrichment")
    axes.set(xlim=(0, reach), ylim=(0, reach))
    figure.legend(loc="outside lower center", ncols=3, markerscale=2)
    return figure
