"""`shapemill shot`: draws a factory to a PNG file, with no window."""

import os
from pathlib import Path
from typing import Annotated

import numpy as np
from typer import Option

from game.catalog.kind import FLOORS, MINE
from game.cli.factories.opening import RigOptions, open_factory
from game.cli.factories.packs import packs_named
from game.cli.factories.running import run_for
from game.cli.files.overwriting import write_output
from game.cli.terminal.options import Copies, File, Packs, Renderer, check_seconds, parse_size
from game.cli.terminal.output import progress
from game.errors import InputError, naming
from game.render.gpu.opening import unseen_gpu
from game.render.view.camera import MAX_ZOOM, Camera, Point
from game.sim.query.gather import Gatherer
from game.storage.disk.replacing import check_unused, creating
from game.storage.saves.read_write import is_save
from game.world.area import WORLD_LIMIT, Area
from game.world.layout import Layout

DEFAULT_SIZE = "1920x1080"
MIN_ZOOM = 0.01
"""A shot can zoom further out than the game, so that a scattered factory fits."""
BLUEPRINT_SECONDS = 120
"""A blueprint starts empty, and most have full belts after running this long."""


def shot(
    file: File,
    out: Annotated[Path, Option(metavar="X.png", help="The PNG file to write.")],
    size: Annotated[
        str | None, Option(metavar="WxH", help="In pixels; 1920x1080 by default.")
    ] = None,
    poster: Annotated[
        int | None,
        Option(metavar="PIXELS", help="Draw the whole factory to a new file, up to 16000 a side."),
    ] = None,
    at: Annotated[
        str | None, Option(metavar="X,Y", help="The centre, in tiles; the factory's by default.")
    ] = None,
    zoom: Annotated[
        float | None,
        Option(metavar="PIXELS_PER_TILE", help="By default, the whole factory fits."),
    ] = None,
    floor: Annotated[
        int | None,
        Option(min=MINE, max=FLOORS - 1, help="-1 is the mine; by default the lowest above it."),
    ] = None,
    seconds: Annotated[
        float | None,
        Option(callback=check_seconds, help="Game time to run first: 120 for a blueprint, else 0."),
    ] = None,
    copies: Copies = 1,
    packs: Packs = None,
    renderer: Renderer = "software",
) -> None:
    """Draw the world with the game's renderer."""
    from game.render.photo import photograph, png_of  # other commands never load pygame
    from game.render.poster import LONGEST, SHORTEST, Poster, built_area
    from game.render.software.back_end import SoftwareWindow

    if poster is not None:
        if not SHORTEST <= poster <= LONGEST:
            raise InputError(f"--poster: {poster} is not between {SHORTEST} and {LONGEST}")
        if (size, at, zoom) != (None, None, None):
            raise InputError(
                "--poster shows the whole factory, so it takes no --size, --at or --zoom"
            )
        with naming(out):
            check_unused(out)
    pixels = parse_size(DEFAULT_SIZE if size is None else size)
    centre = None if at is None else _parse_point(at)
    if zoom is not None and not MIN_ZOOM <= zoom <= MAX_ZOOM:
        raise InputError(f"--zoom: {zoom:g} is not between {MIN_ZOOM:g} and {MAX_ZOOM:g}")
    with unseen_gpu(renderer) as gpu, progress() as announce:
        window_of = gpu.unseen_window if gpu else SoftwareWindow.unseen
        announce("Building", None)
        factory = open_factory(file, copies, options=RigOptions(packs=packs_named(packs)))
        if seconds is None:
            seconds = BLUEPRINT_SECONDS if factory.is_blueprint else 0
        run_for(factory.simulation, seconds, False, announce, "Running")
        announce("Drawing", None)
        simulation, layout = factory.simulation, factory.simulation.world.layout()
        floor = _lowest_floor(layout) if floor is None else floor
        area = built_area(layout, floor)
        if poster is not None:
            sheet, gather = Poster.of(area, floor, poster), Gatherer(simulation).gather
            with naming(out), creating(out) as png:
                for share in sheet.write(png, simulation.world.terrain, gather, window_of):
                    announce("Drawing", share)
            return
        picture = png_of(photograph(simulation, _aim(area, pixels, centre, zoom, floor), window_of))
    with naming(out):
        _write(out, picture, file)


def _parse_point(text: str) -> Point:
    try:
        x, y = map(float, text.split(","))
    except ValueError:
        raise InputError(f"--at: {text[:40]!r} is not X,Y") from None
    if not (abs(x) <= WORLD_LIMIT and abs(y) <= WORLD_LIMIT):
        raise InputError(f"--at: {text[:40]!r} is outside the world")
    return x, y


def _lowest_floor(layout: Layout) -> int:
    floors = layout.rows["floor"]
    return int(min(np.unique(floors[floors > MINE]).tolist(), default=MINE if len(layout) else 0))


def _aim(
    area: Area, size: tuple[int, int], centre: Point | None, zoom: float | None, floor: int
) -> Camera:
    camera = Camera(size, floor=floor, widest=max(size) / MIN_ZOOM)
    camera.fit(area)
    x, y = centre or (camera.x, camera.y)
    camera.jump_to(x, y, zoom)
    return camera


def _write(out: Path, picture: bytes, source: Path) -> None:
    if os.path.exists(out) and out.samefile(source):  # noqa: PTH110
        raise InputError("this is the file to draw, so it cannot hold the picture")
    if is_save(out):
        raise InputError("it is a save, which a picture must not replace")
    write_output(out, picture)
