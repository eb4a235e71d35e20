"""The game as `bench --only start` runs it. It prints a line at each stage that it reaches."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from game.cli.main import main


def _stages(app: Any, plays: bool) -> Iterator[None]:
    """It goes on after each frame."""
    print("window", flush=True)
    if plays:
        while not (hasattr(app.screen, "game") and app.screen.game.snapshot):
            yield
        print("game", flush=True)
    while not app.engine.is_ready():
        yield
    print("everything", flush=True)
    app.running = False


def _run(folder: Path, arguments: list[str]) -> int:
    """The folder stands in for the player's, so their settings and saves play no part."""
    from game.storage import settings
    from game.storage.disk import folders
    from game.ui import launch
    from game.ui.shell.app import App

    class Watched(App):
        stages: Iterator[None] | None = None

        def frame(self, seconds: float) -> None:
            super().frame(seconds)
            self.stages = self.stages or _stages(self, bool(arguments))
            next(self.stages, None)

    vars(launch)["App"] = Watched
    vars(folders)["user_data_path"] = vars(settings)["user_config_path"] = lambda *_, **__: folder
    return main(["play", "--size", "1920x1080", *arguments])


if __name__ == "__main__":
    sys.exit(_run(Path(sys.argv[1]), sys.argv[2:]))
