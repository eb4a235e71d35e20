"""`shapemill examples`: builds the example factories that the main menu offers."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, NamedTuple

from typer import Argument, Option

from game.campaign.games import resume
from game.cli.examples import layouts
from game.cli.examples.to_order import FIRST_GOAL, wired_to_order
from game.cli.files.overwriting import keep_old_file
from game.errors import naming
from game.render.view.camera import Camera
from game.sim.simulation import Simulation
from game.sim.tick.live import TICKS_A_MINUTE
from game.storage.saves.read_write import SUFFIX, Marker, Save, Viewpoint, read_save, write_save
from game.world.commands import Build, SetGoal
from game.world.layout import Layout

_MINUTES = 6
"""An example runs this long before it is saved, which fills every belt and tank."""
_WINDOW, _THUMBNAIL = (1600, 900), (320, 180)
_CIRCLES, _SQUARES = Marker("Circles", -18, 4), Marker("Squares", 18, 0)
_RED, _GREEN = Marker("Red paint", -42, -10), Marker("Green paint", -22, -44)
_BLUE = Marker("Blue paint", -38, 27)


class Example(NamedTuple):
    layout: Callable[[], Layout]
    camera: Viewpoint
    markers: tuple[Marker, ...]
    goal: str = ""

    def running(self) -> Simulation:
        simulation = Simulation.new(layouts.SEED, threads=1)
        simulation.execute(Build(self.layout()))
        if self.goal:
            simulation.execute(SetGoal(self.goal))
        simulation.advance(_MINUTES * TICKS_A_MINUTE)
        return simulation


# The menu lists them by name, which is also from the simplest up.
EXAMPLES = {
    "first-steps": Example(layouts.first_steps, Viewpoint(0, -3, 36, 0), (_CIRCLES, _SQUARES)),
    "on-two-floors": Example(layouts.on_two_floors, Viewpoint(-1, -4, 36, 1), (_CIRCLES, _SQUARES)),
    "paint-and-mixing": Example(
        layouts.paint_and_mixing, Viewpoint(-19.5, -8, 34, 0), (_CIRCLES, _RED, _GREEN)
    ),
    "railway": Example(
        layouts.railway,
        Viewpoint(-9, -7, 28, 0),
        (
            Marker("Home", 3, -12),
            Marker("Jewel mine", 2160, -26),
            Marker("Red wells", 2184, 34),
            Marker("Star mine", 2278, -26),
        ),
    ),
    "showcase": Example(
        layouts.showcase,
        Viewpoint(-11.2, -7.2, 36, 0),
        (_RED, _GREEN, _BLUE),
    ),
    "wired-to-order": Example(
        wired_to_order,
        Viewpoint(-5.5, -14.5, 16, 0),
        (Marker("Stars", -2, 46), Marker("Diamonds", 42, -8)),
        FIRST_GOAL,
    ),
}
STAGE = "working-mill"
"""This example is a stage of autoplay, which takes too long to play whenever the rest are built."""
_STAGE_CAMERA = Viewpoint(200, -40, 1.4, 0)


def examples(
    folder: Annotated[Path, Argument(help="Where to write them: `saves` in the source.")],
    stage: Annotated[
        Path | None, Option(metavar="SAVE", help="Also make “Working mill” from autoplay's save.")
    ] = None,
) -> None:
    """Build the example factories anew."""
    if stage:
        with naming(stage):
            simulation = resume(read_save(stage).state, 1)
        _write(folder / f"{STAGE}{SUFFIX}", simulation, _STAGE_CAMERA, (), coached=False)
    for name, example in EXAMPLES.items():
        _write(folder / f"{name}{SUFFIX}", example.running(), example.camera, example.markers)


def _write(
    path: Path,
    simulation: Simulation,
    at: Viewpoint,
    markers: tuple[Marker, ...],
    coached: bool = True,
) -> None:
    import pygame  # other commands never load it

    from game.render.photo import photograph, png_of

    picture = photograph(simulation, Camera(_WINDOW, at.x, at.y, at.zoom, at.floor))
    thumbnail = png_of(pygame.transform.smoothscale(picture, _THUMBNAIL))
    with naming(path):
        keep_old_file(path)
        write_save(path, Save(simulation.state(), thumbnail, at, markers, coached=coached))
    print(path)
