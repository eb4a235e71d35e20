"""`shapemill bench trains`: a long ride through the real game loop, and the cost of a fleet."""

import math
import random
import time
from collections import Counter
from contextlib import closing
from typing import TYPE_CHECKING, Annotated, NamedTuple

import numpy as np
from typer import Option

from game.catalog.kind import SOUTH
from game.catalog.schedule import Schedule, Stop
from game.cli.bench.fresh import resident_bytes
from game.cli.bench.window import FULL_HD, unseen_window
from game.cli.factories.running import measure, run_for
from game.cli.terminal.options import AsJson
from game.cli.terminal.output import Announce, Report, progress, show
from game.sim.simulation import Simulation
from game.sim.snapshot import Journey
from game.sim.tick.live import TICKS_A_SECOND
from game.storage.settings import Settings
from game.ui.factory.opening import Opening
from game.world.commands import Build, Command, Remove
from game.world.layout import Building, Layout
from game.world.rig import Rig
from game.world.site import Site

if TYPE_CHECKING:
    from game.ui.play.playing import Playing
    from game.ui.shell.app import App

_SEED = 174
_DEPOT = (10, 10, 0)
_STRAIGHT, _JOG = 450, 50
"""The ride goes east, and then south, over and over."""
_SQUARE = 20
_GAME_SPEED = 100
_WARMUP_SECONDS, _SECONDS = 100, 100
"""The two together are so short that a station with no train to empty it does not fill up."""


class _Frame(NamedTuple):
    tiles: float
    ms: float
    megabytes: float
    is_whole: bool


def bench_trains(
    tiles: Annotated[int, Option(min=1000, max=2_000_000, help="How far to ride.")] = 100_000,
    trains: Annotated[int, Option(min=1, max=100_000, help="How many to run at once.")] = 1000,
    as_json: AsJson = False,
) -> None:
    """Ride a train across the map, and time what many working trains add to the simulation."""
    with progress() as announce:
        report = time_trains(tiles, trains, announce)
    show(report, as_json)


def time_trains(tiles: int, trains: int, announce: Announce) -> Report:
    return {
        "ride": _time_ride(tiles, announce),
        "fleet": _time_fleet(max(trains, 1), announce),
        "network": _time_network(max(trains, 1), announce),
    }


def long_track(tiles: int) -> Layout:
    site, (x, y, _) = Site(), _DEPOT
    site.put("depot", (x, y), text=Schedule(8, (Stop("End", "full"),)).text)
    spots = [(x - 6, y)]
    for _ in range(-(-tiles // (_STRAIGHT + _JOG))):
        x, y = x + _STRAIGHT, y + _JOG
        spots += [(x, y - _JOG), (x, y)]
    site.put("loader", (x, y), text="End")
    site.rail(*spots, (x, y + 6))
    return site.layout()


def fleet(trains: int) -> Layout:
    """Separate railways of 100 to 500 tiles, each with four belts in, four out and one train."""
    site = Site()
    for number in range(trains):
        y, end = 10 + 8 * number, 100 + number * 37 % 400
        site.put("loader", (0, y), SOUTH, text=f"From {number}")
        site.put("unloader", (end, y), SOUTH, text=f"To {number}")
        stops = Stop(f"From {number}", "full"), Stop(f"To {number}", "empty")
        site.put("depot", (6, y), text=Schedule(2, stops).text)
        site.rail((-4, y), (end + 4, y))
        for x in range(-1, 3):
            site.put("item-source", (x, y - 3), SOUTH, text="CuCuCuCu")
            site.belt((x, y - 3), (x, y - 1))
            site.put("trash", (end + x, y + 3))
            site.belt((end + x, y + 1), (end + x, y + 3))
    return site.layout()


def network(trains: int) -> Layout:
    """One grid of rails with a junction every 20 tiles, about 40 tiles of it for each train.

    Each square has a depot and a station of its own name. A train's two stops are anywhere.
    """
    site, rng, side = Site(), random.Random(_SEED), math.isqrt(trains - 1) + 1
    squares = [(_SQUARE * (1 + n % side), _SQUARE * (1 + n // side)) for n in range(trains)]
    for y in range(_SQUARE, squares[-1][1] + 2 * _SQUARE, _SQUARE):
        site.rail((_SQUARE - 2, y), (_SQUARE * side + 14, y))
    for number, (x, y) in enumerate(squares):
        site.put("loader", (x + 10, y), SOUTH, text=f"Station {number}")
        stops = tuple(Stop(f"Station {rng.randrange(trains)}", 5) for _ in range(2))
        # Every other row is shifted, since four rails that meet are a crossing and no junction.
        link = x + y // _SQUARE % 2 * 2
        site.put("depot", (link, y + 10), SOUTH, text=Schedule(2, stops).text)
        site.rail((link, y), (link, y + _SQUARE))
    return site.layout()


def _time_network(trains: int, announce: Announce) -> Report:
    """An edit's cost includes the next second, in which the trains that it stopped set off."""
    announce("Building one network", None)
    layout = network(trains)
    apart, in_use = (Layout.of([Building("rail", *spot)]) for spot in ((-99, -99), (25, 20)))
    with closing(Simulation.on_rig(layout, Rig(), threads=1)) as simulation:

        def cpu_ms(seconds: int, *commands: Command) -> float:
            began = time.process_time()
            for command in commands:
                simulation.execute(command)
            simulation.advance(seconds * TICKS_A_SECOND)
            return round((time.process_time() - began) * 1000, 2)

        set_off = cpu_ms(1)
        trains_by_status = Counter(train.status for train in simulation.railway.trains.values())
        cpu_ms(3 * _SECONDS, Build(apart.moved(0, -9)))
        return {
            "trains": trains,
            "trains_that_set_off": trains_by_status[Journey.TRAVELLING],
            "buildings": len(layout),
            "set_off_cpu_ms": set_off,
            "cpu_ms_a_second": round(cpu_ms(_SECONDS) / _SECONDS, 2),
            "unconnected_rail_cpu_ms": cpu_ms(1, Build(apart)),
            "cpu_ms_a_second_after_that": round(cpu_ms(_SECONDS) / _SECONDS, 2),
            "removed_rail_cpu_ms": cpu_ms(1, Remove(in_use)),
        }


def _time_fleet(trains: int, announce: Announce) -> Report:
    """What the trains add includes the belts that they feed, which are idle without them."""
    announce("Building railways", None)
    layout, runs = fleet(trains), []
    for each in (layout, Layout.of(b for b in layout if b.kind != "depot")):
        with closing(Simulation.on_rig(each, Rig(), threads=1)) as simulation:
            run_for(simulation, _WARMUP_SECONDS, False, announce, "Warming up")
            runs.append(measure(simulation, _SECONDS, False, announce))
    busy, idle = (run["sim_cpu_seconds"] * 1000 / _SECONDS for run in runs)
    return {
        "trains": trains,
        "shapes_carried_a_minute": sum(runs[0]["trashed"].values()) * 60 // _SECONDS,
        "cpu_ms_a_second": round(busy, 2),
        "cpu_ms_a_second_without_depots": round(idle, 2),
        "cpu_ms_a_second_added": round(busy - idle, 2),
    }


def _time_ride(tiles: int, announce: Announce) -> Report:
    with unseen_window(FULL_HD, Settings(), announce) as app:
        from game.ui.play.playing import Playing

        announce("Laying track", None)
        simulation = Simulation.new(_SEED)
        simulation.execute(Build(long_track(tiles)))
        app.show(screen := Playing(app, Opening(simulation, "Ride"), app.quit))
        frames = _ride(app, screen, tiles, announce)
    return {
        "tiles": round(frames[-1].tiles),
        "game_speed": _GAME_SPEED,
        "seconds": round(sum(frame.ms for frame in frames) / 1000, 1),
        "frames_with_holes": sum(not frame.is_whole for frame in frames),
        "first_tenth": _summary([f for f in frames if f.tiles <= tiles / 10] or frames[:1]),
        "last_tenth": _summary([f for f in frames if f.tiles >= tiles * 0.9]),
    }


def _ride(app: "App", screen: "Playing", tiles: int, announce: Announce) -> list[_Frame]:
    camera, railway = screen.game.camera, screen.railway
    app.frame(0)
    railway.timetable.open(_DEPOT)
    railway.toggle_ride()
    screen.pace.choose(_GAME_SPEED)
    frames, covered, seconds = [], 0.0, 0.0
    while covered < tiles - 1 and railway.ride.depot:
        began = time.perf_counter()
        app.frame(seconds)
        seconds, snapshot = time.perf_counter() - began, screen.game.snapshot
        assert snapshot
        (train,), seen = snapshot.trains, camera.area()
        covered = float(train["x"] + train["y"]) - 1 - sum(_DEPOT)
        is_whole = snapshot.still.area.holds(seen) and snapshot.view.area.holds(seen)
        frames.append(_Frame(covered, seconds * 1000, resident_bytes() / 1e6, is_whole))
        announce("Riding", covered / tiles)
    return frames


def _summary(frames: list[_Frame]) -> Report:
    median, slow = np.percentile([frame.ms for frame in frames], [50, 99]).round(2).tolist()
    memory = round(frames[-1].megabytes, 1)
    return {
        "frames": len(frames),
        "frame_ms_p50": median,
        "frame_ms_p99": slow,
        "memory_mb": memory,
    }
