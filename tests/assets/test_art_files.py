"""The art as files: complete, small, and within what pygame's SVG loader can draw."""

import json
import re
from importlib.resources import files
from xml.etree import ElementTree

from game.catalog.kind import Family
from game.catalog.kinds import KINDS
from game.catalog.tables import EXTENTS
from game.shapes.colours import LETTERS

ASSETS = files("game.assets")
ART = {path.stem: path for path in (ASSETS / "art").glob("*.svg")}
ICONS = {path.stem: path for path in (ASSETS / "icons").glob("*.svg")}
MOTIONS = {kind.art: kind.looks.motion for kind in KINDS if kind.looks.motion}
CANVASES = {
    kind.art: (128, 128) if kind.fills_block else (128 * (right - left), 128 * (bottom - top))
    for kind, (left, top, right, bottom) in zip(
        KINDS, EXTENTS[: len(KINDS), 0].tolist(), strict=True
    )
}
MARKS = {
    *("way", "belt.rails", "corner.rails"),
    *("tread", "field", "pool", "inlet", "outlet", "paint-inlet", "paint-outlet", "paint-port"),
    *("paint-field", "paint-field-cape", "paint-field-shore", "paint-field-bay"),
    *("wire-inlet", "wire-outlet", "wire-port", "sign-shut", "sign-way"),
    *("stall-no-paint", "stall-other-colour", "stall-blocked"),
    *("engine", "wagon", "wagon-load", "tank-wagon", "tank-wagon-load"),
    *("sign-no-route", "sign-no-stops", "train-dot", "chevron", "arrowhead", "packet", "sign-jam"),
}

# The loader skips anything else without a word.
# fmt: off
ELEMENTS = {"svg", "g", "path", "rect", "circle", "defs", "radialGradient", "stop"}
ATTRIBUTES = {
    "id", "viewBox", "transform", "d", "x", "y", "width", "height", "rx", "cx", "cy", "r",
    "fill", "fill-opacity", "fill-rule", "stroke", "stroke-opacity", "stroke-width",
    "stroke-linecap", "stroke-linejoin", "stroke-dasharray",
    "gradientUnits", "offset", "stop-color", "stop-opacity",
}
# fmt: on
COLOUR = "#[0-9a-f]{6}"


def drawings():
    for path in (*ART.values(), *ICONS.values()):
        yield path, ElementTree.parse(path).getroot()


def test_there_is_a_file_for_everything_and_no_other():
    parts = {f"{art}.{part.part}" for art, parts in MOTIONS.items() for part in parts}
    scenery = {f"scenery-{n}" for n in range(sum(name.startswith("scenery") for name in ART))}
    optional = {f"{art}.{part}" for art in CANVASES for part in ("top", "icon")}
    assert ART.keys() - optional == CANVASES.keys() | parts | MARKS | scenery


def test_every_canvas_is_its_footprint():
    for path, svg in drawings():
        owner = path.name.split(".")[0] if path.parent.name == "art" else None
        owner = None if path.stem.endswith(".icon") else owner
        width, height = CANVASES.get(owner, (128, 128))
        found = svg.get("width"), svg.get("height"), svg.get("viewBox")
        assert found == (str(width), str(height), f"0 0 {width} {height}"), path.name


def test_drawings_use_only_what_the_loader_draws():
    for path, svg in drawings():
        gradients = [f"url(#{e.get('id')})" for e in svg.iterfind(".//{*}radialGradient")]
        for element in svg.iter():
            assert element.tag.split("}")[1] in ELEMENTS, path.name
            assert element.attrib.keys() <= ATTRIBUTES, path.name
            for name in ("fill", "stroke", "stop-color"):
                paint = element.get(name, "none")
                assert paint in ("none", *gradients) or re.fullmatch(COLOUR, paint), path.name


def test_the_palette_has_a_distinct_colour_for_every_family_and_paint():
    palette = json.loads((ASSETS / "art/palette.json").read_text())
    families, paints = palette.pop("families"), palette.pop("colours")
    assert families.keys() == {family.name.lower() for family in Family}
    assert paints.keys() == set(LETTERS)
    colours = [*palette.values(), *families.values(), *paints.values()]
    assert all(re.fullmatch(COLOUR, colour) for colour in colours)
    assert len(set(colours)) == len(colours)


def test_icons_are_white_so_that_panels_can_tint_them():
    for name in ICONS.keys() - {"logo"}:
        assert set(re.findall(COLOUR, ICONS[name].read_text())) == {"#ffffff"}, name


def test_assets_stay_small():
    shipped = [p for p in ASSETS.rglob("*") if p.is_file() and "__pycache__" not in p.parts]
    assert sum(path.stat().st_size for path in shipped) < 600_000
