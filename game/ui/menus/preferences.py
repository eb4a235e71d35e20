"""The rows of the settings screen, other than keys."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from game.kernels.cores import usable_cores
from game.ui.sound import speaker
from game.ui.sound.cues import Cue


class Preference(NamedTuple):
    name: str
    """The name is that of a field of `Settings`."""
    title: str
    advice: str
    choices: dict[Any, str] | None = None
    """Each value has a label. A volume has a slider instead."""
    unit: str = "{}"
    """This format labels a value that was written into the file by hand."""
    sample: Callable[[], None] | None = None
    """This plays something to set a volume by."""


_SWITCH = {False: "Off", True: "On"}
_PROCESSORS = usable_cores()


def _sample(cue: Cue) -> Callable[[], None]:
    return partial(speaker.play, cue, sample=True)


def _labelled(unit: str, *values: float) -> dict[Any, str]:
    return {value: unit.format(value) for value in values}


PATTERNS = Preference(
    "colour_patterns",
    "Colour-blind patterns",
    "Red, green and blue each get a pattern, and mixed colours combine them.",
    _SWITCH,
)
INTERFACE_SCALE = Preference(
    "interface_scale",
    "Interface scale",
    "The size of panels and text.",
    {None: "Auto", **_labelled("{:.0%}", 0.75, 1.0, 1.25, 1.5, 2.0, 3.0)},
    "{:.0%}",
)
RENDERER = Preference(
    "renderer",
    "Renderer",
    "Auto draws on the graphics card if it passes a test.",
    {"auto": "Auto", "gpu": "GPU", "software": "CPU"},
)
PAGES = {
    "Display": (
        Preference("fullscreen", "Fullscreen", "At the desktop's own resolution.", _SWITCH),
        INTERFACE_SCALE,
        PATTERNS,
    ),
    "Sound": (
        Preference("volume", "Volume", "Of everything.", sample=_sample(Cue.PLACE)),
        Preference("music_volume", "Music", "It grows with the factory, and rests between pieces."),
        Preference(
            "factory_volume", "Factory", "The hum of what is in view.", sample=speaker.sample_hum
        ),
        Preference("train_volume", "Trains", "Passing and arriving.", sample=_sample(Cue.ARRIVE)),
        Preference(
            "building_volume",
            "Building",
            "Placing, deleting and refusing.",
            sample=_sample(Cue.PLACE),
        ),
        Preference(
            "delivery_volume",
            "Deliveries",
            "Shapes arriving, and goals.",
            sample=_sample(Cue.DELIVER),
        ),
    ),
    "Saving": (
        Preference(
            "autosave_minutes",
            "Autosave",
            "Edits are saved sooner, unless this is off.",
            {0: "Off", **_labelled("{} min", 1, 2, 5, 10, 30)},
            "{} min",
        ),
    ),
    "Performance": (
        RENDERER,
        Preference(
            "frame_cap",
            "Frame cap",
            "The factory runs at the same speed under any.",
            {None: "Display", **_labelled("{}", 30, 60, 120, 144, 240)},
        ),
        Preference(
            "render_scale",
            "Render scale",
            "Lower is faster on a very large screen. Panels stay sharp.",
            _labelled("{:.0%}", 0.5, 0.75, 1.0),
            "{:.0%}",
        ),
        Preference("floor_above", "Floor above", "It shows faintly from close up.", _SWITCH),
        Preference(
            "parallel_rendering",
            "Parallel rendering",
            "Shares the drawing of each frame among the processors.",
            _SWITCH,
        ),
        Preference(
            "simulation_threads",
            "Simulation threads",
            "The factory does exactly the same on any number.",
            {None: "Auto", **_labelled("{}", *(n for n in (1, 2, 4, 8, 16) if n <= _PROCESSORS))},
        ),
    ),
}
