"""The command group, which turns errors into messages and exit codes."""

import warnings
from collections.abc import Callable

import click

from structdb.cli.command import Command
from structdb.cli.output import note
from structdb.errors import Note, StructdbError, UsageError
from structdb.interrupts import reliable_ctrl_c
from structdb.version import __version__


class _App(click.Group):
    command_class = Command
    group_class = type

    def invoke(self, ctx: click.Context) -> object:
        seen: set[str] = set()
        show_others: Callable[..., None] = warnings.showwarning

        def show(message: Warning | str, category: type[Warning], *where: object) -> None:
            if not issubclass(category, Note):
                show_others(message, category, *where)
            elif str(message) not in seen:
                seen.add(str(message))
                note(f"Note: {message}")

        with warnings.catch_warnings(action="always", category=Note):
            warnings.showwarning = show  # type: ignore[assignment]
            try:
                with reliable_ctrl_c():
                    return super().invoke(ctx)
            except StructdbError as error:
                note(f"Error: {error}")
                ctx.exit(2 if isinstance(error, UsageError) else 1)
            except MemoryError:
                note("Error: out of memory. What was stored is whole. Try fewer --jobs.")
                ctx.exit(1)
            except KeyboardInterrupt:
                note("Interrupted. What was stored is whole; run the command again to finish.")
                ctx.exit(130)


@click.group(cls=_App, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="structdb")
def cli() -> None:
    """Store EU law and scientific articles word by word, score their sentences, and summarise them.

    \b
    structdb summarize act.html
    structdb experiment corpus/
    """
