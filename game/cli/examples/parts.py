"""The rows of machines that the example factories are made of."""

from collections.abc import Sequence

from game.catalog.kind import EAST, NORTH, SOUTH, STEPS, WEST
from game.world.site import Site, Spot


def mine(site: Site, first: Spot, facing: int, along: int) -> Spot:
    """Four extractors in a row, and the belt that gathers from them. Returns where it ends."""
    (dx, dy), (ahead_x, ahead_y) = STEPS[along], STEPS[facing]
    places = [(first[0] + dx * i, first[1] + dy * i) for i in range(4)]
    mouths = [(x + 2 * ahead_x, y + 2 * ahead_y) for x, y in places]
    for place, mouth in zip(places, mouths, strict=True):
        site.put("extractor", place, facing)
        site.belt(place, mouth)
    site.belt(*mouths)
    return mouths[-1]


def wells(site: Site, first: Spot, along: int, count: int) -> Spot:
    """Pairs of wells astride a pipe that runs north or south. Returns where it ends."""
    pipe = [(first[0], first[1] + STEPS[along][1] * i) for i in range(count // 2)]
    for x, y in pipe:
        for side, facing in ((-1, EAST), (1, WEST)):
            site.put("well", (x + side, y), facing)
            site.pipe((x + side, y), (x, y))
    site.pipe(*pipe)
    return pipe[-1]


def mixers(site: Site, xs: Sequence[int], y: int, to: int) -> None:
    """The mixers face south, draw from pipes two and four rows up, and fill one three down."""
    site.pipe(*((x, y + 3) for x in xs), (to, y + 3))
    for x in xs:
        site.put("mixer", (x, y), SOUTH)
        site.pipe((x, y - 4), (x, y))
        site.pipe((x + 1, y - 2), (x + 1, y))
        site.pipe((x, y + 2), (x, y + 3))


def bank(
    site: Site,
    kind: str,
    xs: Sequence[int],
    feed: int,
    drain: int,
    floors: int = 1,
    main: int | None = None,
) -> None:
    """Machines side by side, between the belts in two rows. `main` is the row of their pipe."""
    facing, y = (SOUTH, drain - 2) if drain > feed else (NORTH, drain + 2)
    site.belt(*((x, drain) for x in xs))
    for floor in range(floors):
        site.belt(*((x, feed) for x in xs), floor=floor)
    for x in xs:
        site.put(kind, (x, y), facing)
        site.belt((x, y), (x, drain))
        for floor in range(floors):
            site.belt((x, feed), (x, y), floor=floor)
        if main is not None:
            site.pipe((x - 1, main), (x - 1, y))


def label(site: Site, words: str, x: int, y: int, floor: int = 0) -> None:
    site.put("label", (x, y), floor=floor, text=words)
