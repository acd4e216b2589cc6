"""Sections as one HTML page that needs no other file."""

import base64
import io
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2
import numpy as np
import pandas as pd
from markupsafe import Markup
from PIL import Image

from genomaly.report.section import Manhattan, Picture, Section
from genomaly.scan.overview import best_of_each_run

_ASSETS = Path(__file__).parent / "assets"
PICTURE_BYTES = 11_000_000  # of base64; with the plots' points and the tables, the page stays below 20 MB
MOST_POINTS = 300_000


def _cell(value: Any) -> dict[str, Any]:
    """What to show, and for a number what to sort by."""
    if isinstance(value, str) or pd.isna(value):
        return {"text": value if isinstance(value, str) else ""}
    if isinstance(value, bool | np.bool_):
        return {"text": "yes" if value else "no", "flag": bool(value)}
    whole = abs(value) < 1e15 and (abs(value) >= 1000 or value == int(value))
    return {"text": f"{value:,.0f}" if whole else f"{value:.3g}", "number": f"{value:.12g}".replace("inf", "Infinity")}


def _embedded(picture: Picture) -> dict[str, Any]:
    with Image.open(picture.path) as image, io.BytesIO() as file:
        image.convert("RGB").save(file, "WEBP", quality=85, method=2)
        return {"data": base64.b64encode(file.getvalue()).decode(), "width": image.width, "height": image.height}


def _pictures(sections: Sequence[Section], budget: int) -> dict[Path, dict[str, Any]]:
    """As many as fit, taken from the sections in turn. The rest become links."""
    in_turn = [
        (block.folded, index, block)
        for section in sections
        for index, block in enumerate(section.blocks)
        if isinstance(block, Picture)
    ]
    embedded = {}
    for *_, picture in sorted(in_turn, key=lambda item: item[:2]):
        image = _embedded(picture)
        if (budget := budget - len(image["data"])) < 0:
            break
        embedded[picture.path] = image
    return embedded


def _plot_data(plot: Manhattan, step: int) -> dict[str, Any]:
    """Of each `step` points the best is kept."""
    tracks = []
    for track in plot.tracks:
        best = best_of_each_run(track.values, step)
        tracks.append(
            {
                "name": track.name,
                "contigs": track.contigs,
                "contig": track.contig_index[best].tolist(),
                "position": track.positions[best].tolist(),
                "value": track.values[best].astype(float).round(2).tolist(),
                "threshold": track.threshold,
            }
        )
    return {"tracks": tracks, "regions": plot.regions.to_dict("records")}


def render(sections: Sequence[Section], folder: Path, version: str, picture_bytes: int = PICTURE_BYTES) -> str:
    """`folder` is where the page will lie; links start from there."""
    plots = [block for section in sections for block in section.blocks if isinstance(block, Manhattan)]
    step = sum(len(track.values) for plot in plots for track in plot.tracks) // MOST_POINTS + 1
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_ASSETS), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters |= {
        "cell": _cell,
        "kind": lambda block: type(block).__name__,
        "relative": lambda path: os.path.relpath(path, folder),
        "link": lambda path: quote(os.path.relpath(path, folder)),
        "plot_data": lambda plot: _plot_data(plot, step),
        "asset": lambda name: Markup((_ASSETS / name).read_text(encoding="utf-8")),
    }
    template = environment.get_template("report.html.jinja")
    return template.render(sections=sections, pictures=_pictures(sections, picture_bytes), version=version)
