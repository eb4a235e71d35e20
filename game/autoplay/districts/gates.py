"""Shares the vortex's intakes among lines. A gate is an intake with mergers for up to four."""

from dataclasses import dataclass, field

from game.autoplay.districts.land import HOME, Land, Mouth, ahead, apart
from game.autoplay.player import StuckError
from game.catalog.kind import BELTS_A_LANE, Carries
from game.world.blocks import Block, in_block
from game.world.layout import Building
from game.world.trunk_pieces import Arm, piece_in

_ROWS = (-4, 3)
"""Those of the two gates to the east. The other sides are the same, turned."""


@dataclass
class _Gate:
    intake: Block
    outward: int
    ports: dict[Mouth, int] = field(default_factory=dict)
    """Of the line at each mouth that is in use."""

    @property
    def room(self) -> int:
        return BELTS_A_LANE - sum(self.ports.values())

    @property
    def mergers(self) -> list[Block]:
        return [ahead(self.intake, self.outward, steps) for steps in (2, 1)]

    @property
    def mouths(self) -> list[Mouth]:
        (outer, inner), inward = self.mergers, self.outward ^ 2
        sides = (outer, 0), (outer, 1), (outer, 3), (inner, 1)
        return [Mouth.into(block, (inward + turn) % 4) for block, turn in sides]

    def buildings(self) -> list[Building]:
        """It has no more arms than its lines need."""
        pieces, inward = list[Building](), self.outward ^ 2
        for block in self.mergers:
            sides = [m.heading ^ 2 for m in self.ports if ahead(m.block, m.heading) == block]
            inlets = map(Arm, sides + [self.outward] * len(pieces))
            if piece := piece_in(block, Carries.TRUNK, inlets, [Arm(inward)]):
                pieces.append(piece)
        return [*pieces, in_block("intake", *self.intake, 0, inward)] if pieces else []


class Gates:
    def __init__(self, land: Land) -> None:
        self._land, self._gates = land, list[_Gate]()
        for y in _ROWS:
            x = HOME.right
            for outward in range(4):
                self._gates.append(_Gate((x, y), outward))
                x, y = -1 - y, x
        for gate in self._gates:
            land.taken.update((*block, 0) for block in (gate.intake, *gate.mergers))
            land.held.update(mouth.block for mouth in gate.mouths)

    def admit(self, ports: int, near: Block, intakes: int) -> Mouth:
        """The fullest gate with room takes a line, so that whole trunks still find a free one."""
        may_open = sum(bool(gate.ports) for gate in self._gates) < intakes
        fitting = [g for g in self._gates if g.room >= ports and (g.ports or may_open)]
        if not fitting:
            raise StuckError(f"none of the {intakes} intakes has room for {ports} more ports")
        gate = min(fitting, key=lambda gate: (gate.room, apart(gate.intake, near)))
        free = (mouth for mouth in gate.mouths if mouth not in gate.ports)
        mouth = min(free, key=lambda mouth: apart(mouth.block, near))
        gate.ports[mouth] = ports
        return mouth

    def release(self, mouth: Mouth) -> None:
        self._land.held.add(mouth.block)
        for gate in self._gates:
            gate.ports.pop(mouth, None)

    def buildings(self) -> set[Building]:
        return {building for gate in self._gates for building in gate.buildings()}
