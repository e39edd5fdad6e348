"""Imports point one way, as docs/architecture.md lays out."""

import ast
import graphlib
from pathlib import Path

import structdb

PACKAGE = Path(structdb.__file__).parent
LAYERS = [
    "cli",
    "web",
    "api",
    "export",
    "reading",
    "briefs",
    "evaluation",
    "summarizers",
    "measures",
    "verification",
    "metrics",
    "overlap",
    "store",
    "sources",
    "law",
    "loaders",
    "text",
]
ENGINES = ("duckdb", "psycopg2", "sqlalchemy", "alembic")


def imported(path):
    """The dotted names that a file imports, as lists, wherever in the file the import stands."""
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path}: a relative import"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def imports():
    """(file, its layer, the module it imports)"""
    for path in PACKAGE.rglob("*.py"):
        yield from ((path.name, path.relative_to(PACKAGE).parts[0], module) for module in imported(path))


def within_package():
    return [
        (f, layer, m[1]) for f, layer, m in imports() if m[0] == "structdb" and len(m) > 1 and m[1] in LAYERS
    ]


def test_every_folder_is_a_layer():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == set(LAYERS)


def test_imports_point_down():
    def depth(layer):
        return LAYERS.index(layer) if layer in LAYERS else -1 if layer.startswith("__") else len(LAYERS)

    assert [row for row in within_package() if depth(row[2]) < depth(row[1])] == []


def test_the_front_ends_call_only_the_api():
    allowed = ("cli", "web", "api", "reading")  # `reading` holds what the API returns
    assert [row for row in within_package() if row[1] in ("cli", "web") and row[2] not in allowed] == []


def test_rouge_and_the_loaders_know_nothing_of_the_store():
    assert [row for row in within_package() if row[1] in ("overlap", "loaders") and row[2] == "store"] == []


def test_only_the_store_knows_the_engines():
    outside = [(f, module) for f, layer, module in imports() if layer not in ("store", "models.py")]
    assert [(f, module) for f, module in outside if module[0] in ENGINES] == []


def test_no_modules_import_each_other_in_a_circle():
    """Imports inside functions and for type checkers count too."""
    paths = {
        ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): path
        for path in PACKAGE.rglob("*.py")
    }
    # The top of the package only hands out other modules' names, on use.
    del paths["structdb"]
    graph = {
        name: {found for parts in imported(path) if (found := innermost(parts, paths))}
        for name, path in paths.items()
    }
    graphlib.TopologicalSorter(graph).prepare()  # its CycleError names the circle


def innermost(parts, modules):
    return next((name for name in (".".join(parts), ".".join(parts[:-1])) if name in modules), None)
