"""Fill the generated parts of docs/: what stands between `<!-- generated: NAME -->` and `<!-- end -->`."""

import inspect
import re
import sys
from pathlib import Path

import click

import structdb
from structdb.cli import cli
from structdb.metrics.registry import all_metrics
from structdb.summarizers.registry import all_methods

DOCS = Path(__file__).parent.parent / "docs"


def cell(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|")


def metrics() -> str:
    rows = [
        f"| `{name}`{' (label)' * m.label}{' (embeddings)' * m.embedding} | {cell(m.doc)} |"
        for name, m in sorted(all_metrics().items())
        if m.is_builtin
    ]
    return "\n".join(["| Metric | Formula, edge cases and source |", "|---|---|", *rows])


def methods() -> str:
    rows = [f"| `{name}` | {cell(method.doc)} |" for name, method in sorted(all_methods().items())]
    return "\n".join(["| Method | What it does |", "|---|---|", *rows])


def commands(group: click.Group = cli, parent: click.Context | None = None) -> str:
    parent = parent or click.Context(cli, info_name="structdb", terminal_width=100)
    parts = []
    for name, command in sorted(group.commands.items()):
        context = click.Context(command, parent, name)
        if isinstance(command, click.Group):
            parts.append(commands(command, context))
        else:
            title = context.command_path.removeprefix("structdb ")
            parts.append(f"## {title}\n\n```text\n{command.get_help(context)}\n```")
    return "\n\n".join(parts)


def api() -> str:
    functions = {
        f"structdb.{name}": function
        for name, function in inspect.getmembers(structdb, inspect.isfunction)
        if function.__module__.startswith("structdb.")
    }
    functions |= {
        f"store.{n}": f for n, f in inspect.getmembers(structdb.Store, inspect.isfunction) if n[0] != "_"
    }
    rows = []
    for name, function in functions.items():
        signature = inspect.signature(function)
        shown = [
            p.replace(annotation=p.empty, default=p.empty if callable(p.default) else p.default)
            for p in signature.parameters.values()
            if p.name != "self"
        ]
        signature = inspect.Signature(shown, __validate_parameters__=False)
        rows.append(f"| `{name}{signature}` | {cell(function.__doc__ or '')} |")
    return "\n".join(["| Call | Does |", "|---|---|", *rows])


def updated(text: str) -> str:
    parts = {"metrics": metrics, "methods": methods, "commands": commands, "api": api}
    pattern = r"(<!-- generated: (\w+) -->).*?(<!-- end -->)"
    return re.sub(pattern, lambda m: f"{m[1]}\n{parts[m[2]]()}\n{m[3]}", text, flags=re.DOTALL)


if __name__ == "__main__":
    stale = [page for page in sorted(DOCS.glob("*.md")) if updated(text := page.read_text("utf-8")) != text]
    if "--check" in sys.argv:
        sys.exit(f"Out of date: {', '.join(page.name for page in stale)}. Run: make docs" if stale else 0)
    for page in stale:
        page.write_text(updated(page.read_text("utf-8")), "utf-8")
