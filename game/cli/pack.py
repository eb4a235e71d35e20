"""`shapemill pack`: starts a pack, and tries one out."""

from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from typer import Argument

from game.campaign.feasibility import campaigns_of
from game.catalog.kind import BASE_SPEED, Kind
from game.catalog.kinds import use_packs
from game.cli.terminal.deferred import new_app
from game.cli.terminal.output import printable, progress
from game.errors import InputError, naming
from game.render.view.camera import Camera
from game.sim.measure.trial import Stopwatch
from game.sim.simulation import Simulation
from game.sim.tick.live import HEADWAYS, TICKS_A_MINUTE
from game.storage.disk.folders import packs_folder
from game.storage.packs.reading import read_pack
from game.storage.packs.starter import write_starter
from game.storage.saves.read_write import Save, read_save, write_save
from game.world.layout import NO_BUILDINGS
from game.world.stands import STAND_RIG, stand_for

_PICTURE = (256, 256)
_WARMUP_TICKS = 2 * TICKS_A_MINUTE
_COUNTED = 8
"""A machine runs for as long as it needs to work so many shapes, and for at least a minute."""

packs = new_app(help="Start a pack of machines and campaigns, or check one.")


@packs.command("new")
def pack_new(folder: Annotated[Path, Argument(help="A new or empty folder.")]) -> None:
    """Write a small working pack to start from: one machine and a short campaign."""
    with naming(folder):
        name = write_starter(folder)
    print(printable(f"Wrote the pack {name} to {folder}."))
    print(printable(f'Check it:  shapemill pack check "{folder}"'))
    print(printable(f'Play it:   shapemill play --sandbox --pack "{folder}"'))
    print(printable(f"New game lists the packs in {packs_folder()}"))


@packs.command("check")
def pack_check(folder: Annotated[Path, Argument(help="The pack's folder or zip.")]) -> None:
    """Place, run and draw each of a pack's buildings, and check that each goal can be made."""
    lines = []
    with progress() as announce, naming(folder):
        announce("Reading", None)
        pack = read_pack(folder)
        campaigns = campaigns_of(pack)
        if not (pack.kinds or campaigns):
            raise InputError("it has no machine in buildings/*.toml, and no campaigns/*.toml")
        use_packs([pack])
        for number, kind in enumerate(pack.kinds):
            announce("Trying its machines", number / len(pack.kinds))
            name = kind.art.partition("/")[2]
            with naming(f"{pack.sources[name]}: {name}"):
                made = {speed: _run(kind, speed) for speed in HEADWAYS}[BASE_SPEED]
                _draw(kind)
            if not kind.mirrored:
                rate, fed = kind.rate_at(BASE_SPEED), STAND_RIG.feeds[0]
                lines.append(f"{name}: {rate:.4g} a minute, and makes {made} of {fed}")
    lines += [f"{each.name}: all {len(each.goals)} goals can be made" for each in campaigns]
    print("\n".join(map(printable, (*lines, f"{pack.name} has no faults."))))


def _run(kind: Kind, speed: int) -> str:
    """Run it alone, through a save and back. Returns what it makes, in words."""
    with closing(Simulation.on_rig(stand_for(kind, 0), STAND_RIG, speed, 1)) as simulation:
        simulation.advance(_WARMUP_TICKS)
        with TemporaryDirectory() as scratch:
            write_save(path := Path(scratch, "save"), Save(simulation.state()))
            state = read_save(path).state
    with closing(Simulation.restore(state, 1)) as simulation:
        stopwatch = Stopwatch(simulation)
        simulation.advance(max(TICKS_A_MINUTE, _COUNTED * kind.period))
        found = stopwatch.trial(settled=True)
    if found.slow_machines:
        slow = found.slow[0]
        raise InputError(f"it falls short of {slow.top_rate:.4g} a minute. {slow.reason}")
    return " and ".join(found.delivered) or "nothing"


def _draw(kind: Kind) -> None:
    from game.render.photo import photograph, png_of  # other commands never load pygame

    layout, pictures = stand_for(kind, 0), set()
    camera = Camera(_PICTURE, floor=max(floor for _, _, floor in kind.tiles))
    camera.fit(layout.area())
    for shown in (layout, NO_BUILDINGS):
        with closing(Simulation.on_rig(shown, STAND_RIG, threads=1)) as simulation:
            pictures.add(png_of(photograph(simulation, camera)))
    if len(pictures) == 1:
        raise InputError(f"nothing shows of its picture art/{kind.art.partition('/')[2]}.svg")
