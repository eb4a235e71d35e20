"""The order in which autoplay takes the goals, and what it changes for each."""

from collections.abc import Mapping
from typing import NamedTuple


class Move(NamedTuple):
    """Its parts happen in this order."""

    goal: str
    retire: tuple[str, ...] = ()
    """These lines give up their intakes, once they have earned their orders' points."""
    study: tuple[str, ...] = ()
    ports: int = 1
    """Of the goal's own line. Those that the last goal needs are built as whole trunks at once."""
    also: Mapping[str, int] = {}
    """The ports of lines for side goals and for points, and of second districts, as `goal/2`."""

    @property
    def lines(self) -> dict[str, int]:
        return {**self.also, self.goal: self.ports}


def goal_of(line: str) -> str:
    return line.partition("/")[0]


_CUT = ("halves", "turning", "cutting", "stacking")
_PAINTED = ("layers", "paint", "plumbing", "mixing")
_LAYERED = ("three-layers", "reservoirs", "swapping")
"""A port of each of these early shapes earns the points for the mine and the intakes."""

ITINERARY = (
    Move("highways", study=("trunks",)),
    Move("tiles", study=("mains",)),
    Move("sorting", also={"speed-150": 1}),
    Move("valves", retire=("speed-150", "sorting"), also={"speed-180": 1}),
    Move("quarters", retire=("speed-180",), study=("intakes-2",), also=dict.fromkeys(_CUT, 1)),
    Move("white", retire=("quarters", *_CUT), also=dict.fromkeys(_PAINTED, 1)),
    Move("pins", retire=_PAINTED, also=dict.fromkeys(_LAYERED, 1)),
    Move("black", retire=("white", *_LAYERED)),
    Move("overhangs"),
    Move("railway"),
    Move("freight", retire=("railway",)),
    Move("descent", retire=("highways", "tiles", "valves", "overhangs"), study=("mine",), ports=2),
    Move(
        "crystals",
        retire=("pins", "black", "freight", "descent"),
        study=("intakes-4",),
        ports=3,
        also={"circles": 4, "squares": 4},
    ),
    Move("shattering", retire=("circles", "squares"), ports=3, also={"launchers": 4, "floors": 4}),
    Move("crystal-pins", retire=("launchers", "floors"), ports=3),
    Move("lanterns", study=("heavy-drills", "fast-trains"), ports=4),
    Move("crown", retire=("crystals",), ports=4),
    Move("sceptre", retire=("shattering",), ports=4),
    Move("orb", retire=("crystal-pins",), study=("intakes-8",), ports=4, also={"orb/2": 4}),
    Move("wheel", retire=("lanterns",), ports=4, also={"crown/2": 4, "sceptre/2": 4, "wheel/2": 4}),
)
"""At its end only the last goal's own lines stand, besides the belts around the vortex."""
