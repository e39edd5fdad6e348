"""Adding a file to a package is enough to add the metric, method, format or command in it."""

import importlib
import pkgutil
from functools import cache

PLUGINS: list[str] = []  # the user's files that the present command has run


@cache
def import_modules(package: str) -> None:
    for module in pkgutil.iter_modules(importlib.import_module(package).__path__):
        importlib.import_module(f"{package}.{module.name}")
