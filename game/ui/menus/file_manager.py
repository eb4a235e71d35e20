"""Shows one of the player's folders in the desktop's file manager."""

from pathlib import Path

import typer

from game.ui.shell.app import App
from game.ui.widgets.dialogs import Message


def show_folder(app: App, title: str, folder: Path) -> None:
    """A desktop that has no file manager gets a dialog with the path."""
    if typer.launch(str(folder)):
        app.ask(Message(title, str(folder)))
