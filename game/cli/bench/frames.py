"""`shapemill bench frames`: times the real game loop, with its panels, along a fixed flight."""

import time
from collections.abc import Callable
from functools import partial
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, NamedTuple

import numpy as np
from msgspec.structs import replace
from typer import Option

from game.cli.bench.flight import Flight, Waypoint, flight_over
from game.cli.bench.fresh import resident_bytes
from game.cli.bench.window import unseen_window
from game.cli.factories.opening import opening_of
from game.cli.factories.running import run_for
from game.cli.terminal.options import AsJson, Copies, File, Renderer, RenderScale, parse_size
from game.cli.terminal.output import Announce, Report, progress, show
from game.errors import InputError, naming
from game.sim.snapshot import Detail
from game.sim.tick.live import TICKS_A_SECOND
from game.storage.saves.read_write import SUFFIX, write_save
from game.storage.settings import RendererName, Settings
from game.ui.factory.opening import Opening
from game.world.layout import Layout

if TYPE_CHECKING:
    from game.render.gpu.device import Device
    from game.ui.factory.playthrough import Playthrough
    from game.ui.shell.app import App

FRAMES = 400
_WARMUP_SECONDS = 120
_CLOSEST = 64
_SETTLING_FRAMES = 5
_LEG = 40
_FAST_MONITOR = 144
"""The main thread is timed as for so many frames a second, which sets its time for chores."""
_PATIENCE_SECONDS = 4
"""With an optimisation switched off, a level's flight is cut short after this long."""

_OPTIMISATIONS: dict[str, Callable[["Playthrough", bool], None]] = {
    "overdraw_cache": lambda game, on: setattr(game.renderer.options, "overdraw_cache", on),
    "detail_levels": lambda game, on: setattr(game.renderer.options, "detail_levels", on),
    "parallel_gathering": lambda game, on: setattr(game, "gathers_in_step", not on),
    "parallel_drawing": lambda game, on: setattr(game.renderer.options, "parallel", on),
}


class _Timed(NamedTuple):
    frame_ms: list[float]
    panel_ms: list[float]
    game_speed: float
    snapshots_a_second: float
    cpu_ms: list[float]
    """The main thread's own time, which leaves out its waits for other threads."""


def bench_frames(
    file: File,
    size: Annotated[str, Option(metavar="WxH", help="The window's size.")] = "1920x1080",
    copies: Copies = 1,
    render_scale: RenderScale = None,
    renderer: Renderer = "auto",
    frames: Annotated[
        int, Option(min=2, max=100_000, help="Frames at each detail level.")
    ] = FRAMES,
    savings: Annotated[bool, Option(help="Also fly with each saving switched off.")] = True,
    whole: Annotated[
        bool, Option(help="Also time whole frames on the GPU, and not only the main thread.")
    ] = True,
    as_json: AsJson = False,
) -> None:
    """Time frames at each detail level, and what each of the renderer's savings is worth."""
    window, settings = parse_size(size), Settings(render_scale or 1.0)
    with progress() as announce:
        announce("Building", None)
        opening = opening_of(file, copies)
        layout = opening.simulation.world.layout()
        if not len(layout):
            with naming(file):
                raise InputError("there is no building to fly over")
        if not opening.simulation.tick:
            run_for(opening.simulation, _WARMUP_SECONDS, False, announce, "Warming up")
        report = time_frames(
            opening, layout, window, settings, frames, savings, announce, renderer, whole
        )
    show(report, as_json)


def time_frames(
    opening: Opening,
    layout: Layout,
    size: tuple[int, int],
    settings: Settings,
    frames: int,
    savings: bool,
    announce: Announce,
    renderer: RendererName = "software",
    whole: bool = True,
    speed: float = 1,
) -> Report:
    with unseen_window(size, settings, announce, renderer) as app:
        from game.ui.play.playing import Playing

        screen = Playing(app, opening, app.quit)
        app.show(screen)
        app.dialogs.clear()
        screen.pace.chosen = speed
        app.mouse, game = app.window.get_rect().center, screen.game
        game.camera.floor = int(layout.rows["floor"].max())
        flight = flight_over(layout, _zooms(game.camera.min_zoom, settings.render_scale), frames)
        gpu = app.display.outlet.gpu
        report: Report = {"buildings": len(layout), "size": "x".join(map(str, size))}
        report["renderer"] = "gpu" if gpu else "software"
        if gpu:
            announce("Flying without rasterising", None)
            report["device"] = gpu.device.name
            report["main_thread"] = _time_main_thread(app, game, flight, gpu.device)
            if not whole:
                return report
        announce("Flying", None)
        report |= _summary({detail: _fly(app, game, path) for detail, path in flight.items()})
        announce("Saving in flight", None)
        report["autosave"] = _save_in_flight(app, game, flight[Detail.NEAR])
        if savings:
            report["savings"] = _time_optimisations(app, game, flight, announce)
        return report


def _zooms(widest: float, scale: float) -> dict[Detail, tuple[float, float]]:
    from game.render.view.detail import MIDDLE_FROM, NEAR_FROM

    near, middle = NEAR_FROM / scale, MIDDLE_FROM / scale
    return {
        Detail.NEAR: (max(_CLOSEST, 1.5 * near), near * 1.01),
        Detail.MIDDLE: (near * 0.99, middle * 1.01),
        Detail.FAR: (middle * 0.99, widest),
    }


def _fly(app: "App", game: "Playthrough", path: list[Waypoint]) -> _Timed:
    game.camera.jump_to(*path[0])
    for _ in range(_SETTLING_FRAMES):
        app.frame(0)
    began = _clocks(game)
    stamps, panel_ms, moments = [time.perf_counter()], [], set()
    cpu = [time.thread_time()]
    for waypoint in path:
        game.camera.jump_to(*waypoint)
        app.frame(stamps[-1] - stamps[max(len(stamps) - 2, 0)])
        stamps.append(time.perf_counter())
        cpu.append(time.thread_time())
        moments.add(game.snapshot and game.snapshot.time)
        panel_ms.append(app.panel_seconds * 1000)
    game_seconds, wall_seconds = np.subtract(_clocks(game), began)
    frame_ms, cpu_ms = (np.diff([stamps, cpu]) * 1000).tolist()
    rates = game_seconds / wall_seconds, len(moments) / wall_seconds
    return _Timed(frame_ms, panel_ms, *rates, cpu_ms)


def _time_main_thread(app: "App", game: "Playthrough", flight: Flight, device: "Device") -> Report:
    """Every upload and call is made, but each draw is cut to one triangle, which is discarded."""
    device.rasterises, levels, more, usual = False, {}, {}, app.settings
    app.adopt(replace(usual, frame_cap=_FAST_MONITOR))
    for detail, path in flight.items():
        calls, sent, frames = device.draw_calls, device.uploaded, len(path) + _SETTLING_FRAMES
        levels[detail] = timed = _fly(app, game, path)
        more[detail.name.lower()] = {
            "cpu_ms_p50": _rounded(np.median(timed.cpu_ms)),
            "cpu_ms_mean": _rounded(np.mean(timed.cpu_ms)),
            "draw_calls": _rounded((device.draw_calls - calls) / frames),
            "uploaded_kb": round((device.uploaded - sent) / 1000 / frames),
        }
    device.rasterises, report = True, _summary(levels)
    game.renderer.overdraw.forget()
    app.adopt(usual)
    for name, figures in more.items():
        report["levels"][name] |= figures
    return {"cpu_ms_p50": max(figures["cpu_ms_p50"] for figures in more.values()), **report}


def _save_in_flight(app: "App", game: "Playthrough", path: list[Waypoint]) -> Report:
    """The longest frame while a save is written, and the longest that the world stood still."""
    _fly(app, game, path[:1])
    with TemporaryDirectory() as folder:
        target = Path(folder, f"bench{SUFFIX}")
        ends: list[object] = []
        frames, moments = [time.perf_counter()], {0.0: time.perf_counter()}
        memory = [resident_bytes()]
        save = game.capture(())
        app.in_background(lambda: write_save(target, save()), ends.append, ends.append, saves=True)
        for waypoint in cycle(path + path[::-1]):
            game.camera.jump_to(*waypoint)
            app.frame(time.perf_counter() - frames[-1])
            frames.append(time.perf_counter())
            moments.setdefault(game.snapshot.time if game.snapshot else 0.0, frames[-1])
            memory.append(resident_bytes())
            if ends:
                break
    if ends != [None]:
        raise InputError(str(ends[0]))
    return {
        "seconds": _rounded(frames[-1] - frames[0]),
        "resident_mb": memory[0] // 10**6,
        "most_resident_mb": max(memory) // 10**6,
        "longest_frame_ms": _rounded(np.diff(frames).max() * 1000),
        "longest_standstill_ms": _rounded(np.diff([*moments.values(), frames[-1]]).max() * 1000),
    }


def _clocks(game: "Playthrough") -> tuple[float, float]:
    """Game time and wall time at one moment, in seconds."""
    view, now = game.renderer.view(game.camera), time.perf_counter()
    game.snapshot = game.runner.exchange(view, wait=True)
    assert game.snapshot
    return game.snapshot.time / TICKS_A_SECOND, now


def _summary(levels: dict[Detail, _Timed]) -> Report:
    each = {
        detail.name.lower(): {
            "frames": len(timed.frame_ms),
            "frame_ms_p50": _rounded(np.percentile(timed.frame_ms, 50)),
            "frame_ms_p99": _rounded(np.percentile(timed.frame_ms, 99)),
            "panels_ms_p50": _rounded(np.percentile(timed.panel_ms, 50)),
            "game_speed": _rounded(timed.game_speed),
            "snapshots_a_second": _rounded(timed.snapshots_a_second),
        }
        for detail, timed in levels.items()
    }
    worst = {"frame_ms_p50": max, "frame_ms_p99": max, "game_speed": min}
    return {
        **{name: pick(level[name] for level in each.values()) for name, pick in worst.items()},
        "levels": each,
    }


def _time_optimisations(app: "App", game: "Playthrough", flight: Flight, say: Announce) -> Report:
    report: Report = {name: {} for name in _OPTIMISATIONS}
    for done, (name, switch) in enumerate(_OPTIMISATIONS.items()):
        say(f"Flying without {name.replace('_', ' ')}", done / len(_OPTIMISATIONS))
        for detail, path in flight.items():
            report[name][detail.name.lower()] = _compare(app, game, path, partial(switch, game))
        switch(game, True)
    return report


def _compare(
    app: "App", game: "Playthrough", path: list[Waypoint], switch: Callable[[bool], None]
) -> Report:
    """Each leg is flown both ways in turn, so that the machine's drift and warm caches cancel."""
    times: dict[bool, list[float]] = {True: [], False: []}
    for leg, start in enumerate(range(0, len(path), _LEG)):
        if sum(times[False]) < _PATIENCE_SECONDS * 1000:
            for is_on in (True, False) if leg % 2 else (False, True):
                switch(is_on)
                times[is_on] += _fly(app, game, path[start : start + _LEG]).frame_ms
    on, off = np.mean(times[True]), np.mean(times[False])
    return {
        "frames": len(times[False]),
        "frame_ms_on": _rounded(on),
        "frame_ms_off": _rounded(off),
        "saved_ms": _rounded(off - on),
    }


def _rounded(figure: float | np.floating) -> float:
    return round(float(figure), 2)
