"""The rows of a results table: a method under one budget, named `lead`, or `lead@words=50` among several."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from structdb.summarizers.registry import Method
from structdb.summarizers.selection import Budget

_BUDGET = re.compile(r"@(?:words|sentences|ratio)=[\d.e-]+$")


class Row(NamedTuple):
    name: str
    method: Method
    budget: Budget


def rows_of(methods: Sequence[Method], budgets: Sequence[Budget]) -> list[Row]:
    return [
        Row(f"{method.name}@{budget}" if len(budgets) > 1 else method.name, method, budget)
        for budget in budgets
        for method in methods
    ]


def method_of(row: str) -> str:
    return _BUDGET.sub("", row)


def budget_of(row: str) -> str:
    """The end of the name that gives the budget, if any."""
    return row.removeprefix(method_of(row))
