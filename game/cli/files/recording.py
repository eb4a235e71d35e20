"""Writes the recording that `play --record` asks for."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from game.cli.files.overwriting import keep_old_file
from game.errors import InputError, naming
from game.sim import recording
from game.storage.saves.recordings import is_recording, write_recording
from game.ui.factory.opening import Opening


@contextmanager
def recorded(
    opener: Callable[[], Opening], path: Path, opened: Path | None
) -> Iterator[Callable[[], Opening]]:
    """Records the factory that the opener opens, and writes it however the game ends."""
    if opened and path.resolve() == opened.resolve():
        raise InputError(f"{path}: the recording would replace the file being played")
    if path.is_file() and path.stat().st_size and not is_recording(path):
        raise InputError(f"{path}: it is not a recording, so it will not be replaced by one")
    recorders: list[recording.Recorder] = []

    def write() -> None:
        with naming(path):
            write_recording(path, recorders[0].recording())

    def open_and_record() -> Opening:
        opening = opener()
        with naming(path):
            keep_old_file(path)
        recorders.append(recording.Recorder(opening.simulation))
        write()  # so that a place that cannot be written is known before playing
        return opening

    try:
        yield open_and_record
    finally:
        if recorders:
            write()
