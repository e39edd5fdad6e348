"""Templates, in which every value is escaped."""

from __future__ import annotations

from collections.abc import Sequence
from importlib.resources import files
from typing import TYPE_CHECKING

import jinja2
from markupsafe import Markup

from structdb.web.layout import Layout

if TYPE_CHECKING:
    from structdb.reading.highlights import HighlightedDocument

_KINDS = {"front": "title and keywords", "final": "closing"}
_environment = jinja2.Environment(
    loader=jinja2.PackageLoader("structdb.web"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_environment.filters.update(
    number="{:,}".format,
    counted=lambda count, noun: f"{count:,} {noun}{'s' * (count != 1)}",
    figure=lambda value: f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}",
    measure=lambda name: name.replace("rouge", "ROUGE-"),
    kind=lambda name: _KINDS.get(name, name.replace("_", " ")),
    reference=lambda kind: "whole page" if kind == "summary" else kind.replace("_", " "),
)


def fill(template: str, /, **values: object) -> str:
    return _environment.get_template(template).render(values)


def standalone_page(documents: Sequence[HighlightedDocument]) -> str:
    """The results of `Store.highlight` as one HTML page, which has no script and fetches nothing."""
    static = files("structdb.web") / "static"
    style = "".join((static / name).read_text("utf-8") for name in ("base.css", "document.css"))
    layouts = [Layout(marked, prefix=f"d{i}-" if i else "") for i, marked in enumerate(documents)]
    return fill("standalone.html", layouts=layouts, style=Markup(style))
