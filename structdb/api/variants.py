"""Variants of a method, made from the options that the other calls take."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

from structdb.api.options import MethodName, ViewOptions, given, parse_model, parse_view
from structdb.arguments import FilePath, Names, names
from structdb.signatures import checked

if TYPE_CHECKING:
    from structdb.summarizers.model import Model
    from structdb.summarizers.registry import Method


@checked
def variant(
    name: str,
    method: MethodName,
    *,
    features: Names = (),
    model: Model | FilePath | None = None,
    **options: Unpack[ViewOptions],
) -> Method:
    """Register a method again under a new name, with features, a model or parts of the view of its own."""
    from structdb.summarizers.registry import get_method
    from structdb.summarizers.variants import register_variant

    changed = given(options)
    view = {n: value for n, value in parse_view(options).arguments().items() if changed.keys() & {n, "view"}}
    return register_variant(
        name, get_method(method), names(features), parse_model(model) if model else None, view
    )
