"""Packs to test with. Nothing here is enrolled until a test uses it."""

from pathlib import Path

from game.catalog.pack import pack_of

IN = '{ takes = "shapes", side = "west" }'
OUT = '{ gives = "shapes", side = "east" }'
MOTION = 'motion = [{ part = "arm", pivot = [64, 64], keys = [[0,0,0,0,1,1], [1,0,0,90,1,1]] }]'
MACHINES = {
    "quarterer": (
        (1, 1),
        f"""operations = ["half-destroy", "rotate-cw", "half-destroy"]
        rate = 60
        connectors = [{IN}, {OUT}]
        {MOTION}""",
    ),
    "folder": (
        (2, 1),
        f"""operations = ["cut", "rotate-cw", "stack"]
        rate = 45
        tiles = [[0, 0], [1, 0]]
        connectors = [{IN}, {{ gives = "shapes", side = "north", tile = [1, 0] }}]""",
    ),
    "tower": (
        (1, 2),
        f"""operations = ["stack", "stack", "paint"]
        rate = 20
        tiles = {{ from = [0, 0, 0], to = [0, 1, 1] }}
        panes = [{{ pools = [[64, 64, 20]] }}, {{ streams = [["M64 0 V64", 20]] }}]
        connectors = [
          {OUT}, {IN}, {{ takes = "paint", side = "north" }},
          {{ takes = "shapes", side = "west", tile = [0, 1] }},
          {{ takes = "shapes", side = "west", tile = [0, 0, 1] }},
        ]
        {MOTION}""",
    ),
    "fork-lift-slicer": (
        (1, 3),
        f"""operations = ["cut", "rotate-cw", "cut"]
        rate = 112
        tiles = [[0, -1], [0, 0], [0, 1]]
        connectors = [
          {IN}, {{ gives = "shapes", side = "east", tile = [0, -1] }}, {OUT},
          {{ gives = "shapes", side = "east", tile = [0, 1] }},
        ]""",
    ),
    "dipper": (
        (1, 1),
        f"""operations = ["half-destroy", "crystal"]
        litres = 1200
        connectors = [
          {IN}, {OUT}, {{ joins = "paint", side = "north" }}, {{ joins = "paint", side = "south" }}
        ]""",
    ),
    "drip": ((1, 1), f"rate = 0.5\nconnectors = [{IN}, {OUT}]"),
}
CAMPAIGN = """
title = "Slices"
start = ["belt", "corner", "extractor"]
[[milestones]]
name = "circles"
title = "Circles"
idea = "Mine them."
shape = "CuCuCuCu"
count = 2
recipe = "CuCuCuCu"
unlocks = ["quarterer"]
[[milestones]]
name = "slices"
title = "Slices"
idea = "Cut them."
shape = "--Cu----"
count = 2
recipe = ["quarterer", "circles"]
unlocks = ["*"]
"""


def svg(body='<rect x="8" y="8" width="112" height="112" fill="#ff00ff"/>', tiles=(1, 1)):
    size = f'viewBox="0 0 {128 * tiles[0]} {128 * tiles[1]}"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{body}</svg>'.encode()


def contents(name="works", machines=MACHINES, campaign=CAMPAIGN):
    entries = (f'[{n}]\ntitle = "{n.title()}"\n{keys}\n' for n, (_, keys) in machines.items())
    files = {
        "pack.toml": f'name = "{name}"\ntitle = "{name.title()}"\n'.encode(),
        "buildings/all.toml": "".join(entries).encode(),
    }
    for machine, (tiles, keys) in machines.items():
        files[f"art/{machine}.svg"] = svg(tiles=tiles)
        if MOTION in keys:
            files[f"art/{machine}.arm.svg"] = svg('<circle cx="64" cy="30" r="9"/>', tiles)
    return files | ({"campaigns/slices.toml": campaign.encode()} if campaign else {})


def works(**changes):
    return pack_of(contents(**changes))


def edited(path, old, new):
    files = contents()
    assert old.encode() in files[path]
    return files | {path: files[path].replace(old.encode(), new.encode(), 1)}


def write_folder(folder: Path, files):
    for path, data in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)
    return folder
