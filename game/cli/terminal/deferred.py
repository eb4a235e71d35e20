"""Commands that are imported only when they are run, so that none pays for another's imports."""

from pkgutil import resolve_name
from typing import Any

import typer
from typer.core import TyperCommand


def new_app(**options: Any) -> typer.Typer:
    return typer.Typer(
        add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None, **options
    )


def defer(app: typer.Typer, name: str, target: str, summary: str) -> None:
    """The target is `module:name`, of a command's function or of a `Typer` of several."""

    class Deferred(TyperCommand):
        def make_context(self, *arguments: Any, **options: Any) -> Any:
            found = resolve_name(target)
            if not isinstance(found, typer.Typer):
                function, found = found, new_app()
                found.command(name)(function)
            return typer.main.get_command(found).make_context(*arguments, **options)

    app.command(name, cls=Deferred, help=summary)(lambda: None)
