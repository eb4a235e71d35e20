"""Opens what FILE names on the command line: a save, or a blueprint on the rig."""

from dataclasses import dataclass, field
from pathlib import Path

from game.campaign.games import resume
from game.catalog.kind import SIDE_LETTERS
from game.catalog.kinds import use_packs
from game.catalog.pack import Pack
from game.cli.factories.scenes import copies_of
from game.cli.factories.unsaved import tell_of_unsaved_edits
from game.cli.terminal.options import MAX_BUILDINGS
from game.errors import InputError, naming
from game.shapes.codes import parse_shape
from game.shapes.colours import parse_colour
from game.sim.simulation import Simulation
from game.storage.saves.read_write import Save, is_save, read_save
from game.storage.shapez2.importing import read_blueprint
from game.ui.factory.opening import Opening
from game.ui.factory.opening import resume as resume_playing
from game.world.rig import DEFAULT_FEEDS, DEFAULT_PAINTS, Sides, rig_for


@dataclass(frozen=True)
class Factory:
    simulation: Simulation
    is_blueprint: bool
    skipped: dict[str, int] = field(default_factory=dict)
    save: Save | None = None
    """The save that the factory came from. Saving again keeps its camera, markers and the rest."""


@dataclass(frozen=True)
class RigOptions:
    """How a blueprint is set up. The feeds and paints are `[SIDE=]VALUE`."""

    feeds: tuple[str, ...] = ()
    paints: tuple[str, ...] = ()
    belt_speed: int | None = None
    packs: tuple[Pack, ...] = ()


def open_factory(
    path: Path, copies: int = 1, threads: int | None = None, options: RigOptions | None = None
) -> Factory:
    """The factory's packs come into use."""
    options = options or RigOptions()
    with naming("--feed"):
        feeds = _by_side(options.feeds, DEFAULT_FEEDS)
        for code in feeds:
            parse_shape(code)
    with naming("--paint"):
        paints = _by_side(options.paints, DEFAULT_PAINTS)
        for letter in paints:
            parse_colour(letter)
    with naming(path):
        if is_save(path):
            save = read_save(path)
            if copies != 1 or options.feeds or options.paints:
                raise InputError("--copies, --feed and --paint are for blueprints, not saves")
            if options.belt_speed not in (None, save.state.belt_speed):
                raise InputError(f"this save's belts run at {save.state.belt_speed}")
            if options.packs:
                raise InputError("a save carries its own packs, so --pack cannot be given")
            use_packs(save.state.packs)
            simulation = resume(save.state, threads)
            tell_of_unsaved_edits(path, save)
            return Factory(simulation, False, {}, save)
        use_packs(options.packs)
        layout, skipped = read_blueprint(path)
        if max(len(layout), 1) * copies > MAX_BUILDINGS:
            raise InputError(f"{copies:,} copies are past the limit of {MAX_BUILDINGS:,} buildings")
        rig = rig_for(layout, feeds, paints)
        simulation = Simulation.on_rig(
            copies_of(layout, copies), rig, options.belt_speed or 120, threads
        )
        return Factory(simulation, True, {name: n * copies for name, n in skipped.items()})


def opening_of(file: Path, copies: int, packs: tuple[Pack, ...] = ()) -> Opening:
    """Opens a file to be played in the window."""
    if is_save(file) and copies == 1 and not packs:
        return resume_playing(file)
    # This refuses copies of a save, and packs for one.
    factory = open_factory(file, copies, options=RigOptions(packs=packs))
    return Opening(factory.simulation, file.stem, skipped=factory.skipped, is_copy=True)


def _by_side(options: tuple[str, ...], defaults: Sides) -> Sides:
    """A value for one side wins over one for all sides, in whichever order they are given."""
    given = {}
    for option in options:
        side, _, value = (word.strip() for word in option.rpartition("="))
        if side.upper() not in ("", *SIDE_LETTERS):
            raise InputError(f"{side[:20]!r} is not a side: use N, E, S or W")
        given[side.upper()] = value
    east, south, west, north = (
        given.get(side, given.get("", default))
        for side, default in zip(SIDE_LETTERS, defaults, strict=True)
    )
    return east, south, west, north
