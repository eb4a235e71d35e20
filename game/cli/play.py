"""`shapemill play`, which is also what `shapemill` alone runs."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from game.cli.factories.opening import opening_of
from game.cli.factories.packs import campaign_named, packs_named
from game.cli.files.recording import recorded
from game.cli.terminal.options import RENDERER_HELP, Copies, Packs, RenderScale, parse_size
from game.errors import InputError, naming
from game.storage.saves.read_write import is_save, read_save
from game.storage.saves.versions import versions_of
from game.storage.settings import RendererName
from game.storage.shapez2.importing import read_blueprint
from game.ui.factory.opening import MAX_SEED, new_factory, random_seed
from game.ui.factory.recovery import or_earlier_version


def play(
    file: Annotated[
        Path | None, Argument(metavar="[FILE]", help="A save or a shapez 2 blueprint.")
    ] = None,
    seed: Annotated[
        int | None, Option(min=0, max=MAX_SEED, help="Start a new game on this map.")
    ] = None,
    sandbox: Annotated[
        bool, Option("--sandbox", help="Start with every machine and no goals.")
    ] = False,
    packs: Packs = None,
    campaign: Annotated[
        str | None, Option(metavar="NAME", help="Start this campaign, from one of the packs.")
    ] = None,
    copies: Copies = 1,
    size: Annotated[str | None, Option(metavar="WxH", help="The window's size.")] = None,
    render_scale: RenderScale = None,
    renderer: Annotated[
        RendererName | None, Option(help=f"{RENDERER_HELP} The settings' choice by default.")
    ] = None,
    record: Annotated[
        Path | None, Option(metavar="RECORDING", help="Record this factory, for `replay`.")
    ] = None,
) -> None:
    """Open a save, a blueprint on the test rig, a new game, or else the main menu."""
    if file and (seed is not None or sandbox or campaign):
        option = "--sandbox" if sandbox else "--campaign" if campaign else "--seed"
        raise InputError(f"{option} starts a new game, so it cannot be given with a file")
    if file and packs and is_save(file):
        raise InputError(f"{file}: a save carries its own packs, so --pack cannot be given")
    if sandbox and campaign:
        raise InputError("a sandbox has no goals, so --campaign cannot be given with --sandbox")
    if copies != 1 and not file:
        raise InputError("--copies needs a blueprint")
    window = None if size is None else parse_size(size)
    chosen = packs_named(packs)
    played = campaign_named(campaign, chosen) if campaign else ""
    map_seed = random_seed() if seed is None else seed
    new_game = partial(new_factory, map_seed, sandbox, chosen, played)
    opener = new_game if seed is not None or sandbox or chosen else None
    can_recover = bool(file and copies == 1 and not record and versions_of(file))
    if file:
        if not can_recover:
            _check_readable(file)
        opener = partial(opening_of, file, copies, chosen)

    from game.ui.launch import launch  # a fault in the arguments needs no pygame

    if record:
        with recorded(opener or new_game, record, file) as recording:
            launch(recording, window, render_scale, renderer)
    elif file and opener and can_recover:
        launch(partial(or_earlier_version, file, opener), window, render_scale, renderer)
    else:
        launch(opener, window, render_scale, renderer, not (file or sandbox or chosen))


def _check_readable(file: Path) -> None:
    """Refuse a bad file at once, and not after the kernels have compiled."""
    with suppress(OSError):
        if file.is_fifo():  # it can be read only once
            return
    with naming(file):
        (read_save if is_save(file) else read_blueprint)(file)
