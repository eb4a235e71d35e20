"""The arguments and options that several commands take."""

import re
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from game.errors import InputError
from game.storage.settings import MIN_RENDER_SCALE, RendererName

MAX_SECONDS = 10**9
MAX_SIDE = 8192
MAX_BUILDINGS = 20_000_000


def check_seconds(value: float | None) -> float | None:
    if value is not None and not 0 <= value <= MAX_SECONDS:
        raise typer.BadParameter(f"{value} is not between 0 and {MAX_SECONDS:,}")
    return value


def check_render_scale(scale: float | None) -> float | None:
    if scale is not None and not MIN_RENDER_SCALE <= scale <= 1:
        raise typer.BadParameter(f"it must be from {MIN_RENDER_SCALE} to 1")
    return scale


def parse_size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"([0-9]{1,5})[xX×]([0-9]{1,5})", text.strip())
    if not match or not all(1 <= int(side) <= MAX_SIDE for side in match.groups()):
        raise InputError(f"--size: {text[:40]!r} is not WxH with sides from 1 to {MAX_SIDE}")
    return int(match[1]), int(match[2])


File = Annotated[Path, Argument(metavar="FILE", help="A save or a shapez 2 blueprint.")]
Copies = Annotated[int, Option(min=1, help="Lay out this many copies of a blueprint.")]
Packs = Annotated[
    list[str] | None,
    Option("--pack", metavar="PACK", help="A pack's folder, zip or installed name. Repeatable."),
]
Threads = Annotated[int | None, Option(min=1, max=256, help="Workers; all cores by default.")]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object and nothing else.")]
RenderScale = Annotated[
    float | None,
    Option(callback=check_render_scale, help="Draw the world at this share of the window's size."),
]
RENDERER_HELP = "What draws. `auto` takes the GPU if it is real and passes a test."
Renderer = Annotated[RendererName, Option(help=RENDERER_HELP)]
