"""For tests that register methods, measures and metrics of their own."""

import pytest

from structdb.measures.registry import all_measures
from structdb.metrics import registry
from structdb.summarizers.registry import all_methods


@pytest.fixture(autouse=True)
def forget_own():
    registry.all_metrics()
    tables = [all_methods(), all_measures(), registry._METRICS]
    before = [dict(table) for table in tables]
    yield
    for table, kept in zip(tables, before, strict=True):
        table.clear()
        table.update(kept)
