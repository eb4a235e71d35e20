"""Reads the shaders, and gives them the constants and the layouts of records that Python has."""

from importlib.resources import files
from typing import Any

import numpy as np

from game.render.art import atlas, map_tiles, profiles
from game.render.art.files import COLOURS
from game.render.gpu import batches, tables
from game.render.scene import draw_list, ground, octaves, relief, sampling, strata, underground
from game.sim import snapshot

PROGRAMS = {
    "quads": "quads",
    "strokes": "strokes",
    "survey": "whole",
    "land": "whole",
    "rock": "whole",
    "still": "whole",
    "stretch": "whole",
}
"""The name of each fragment shader, and of the vertex shader that it goes with."""


def _layout(name: str, record: np.dtype[Any]) -> dict[str, int]:
    """The record's size and each field's place, in bytes."""
    places = {f"{name}_{field.upper()}": at[1] for field, at in (record.fields or {}).items()}
    return {name: record.itemsize, **places}


def _constants() -> dict[str, int]:
    named = {
        tables: "ROW_BITS",
        batches: "RIBBON_MARK",
        draw_list: "FINE SHADOW PULSING",
        profiles: "STEPS_A_PIXEL",
        relief: "SHIFT HEIGHTS",
        ground: "SHORE SHAPE_INK PAINT_INK",
        sampling: "PATTERN_PITCH PULSE_FADING",
        map_tiles: "BODY CORE PHASE FIGURES",
        snapshot: "PULSE_PHASES NO_COLOUR",
        strata: "GRID_INK DEPTHS",
        octaves: "MOST_OCTAVES",
        underground: "PAINT_SEAM",
    }
    return {
        **{
            name: getattr(module, name) for module, names in named.items() for name in names.split()
        },
        "COLOURS": len(COLOURS),
        "STRATA_HEIGHTS": strata.HEIGHTS,
        "MOTIONS": len(snapshot.Motion),
        "MOVING": snapshot.Motion.MOVING,
        "RAIL": snapshot.Figure.RAIL,
        "MACHINE": snapshot.Figure.MACHINE,
        **_layout("CELL", atlas.CELL),
        **_layout("LAYER", draw_list.LAYER),
        **_layout("RIBBON", draw_list.RIBBON),
        **_layout("SPOT", snapshot.CELL),
    }


def source_of(file: str) -> str:
    folder = files("game.render.gpu") / "glsl"
    constants = (f"#define {name} ({int(value)})" for name, value in _constants().items())
    common, own = ((folder / name).read_text("utf-8") for name in ("common.glsl", file))
    return "\n".join(["#version 330 core", *constants, common, "#line 1", own])
