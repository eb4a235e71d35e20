"""Says what each port of a placed starter module is for."""

from functools import cache

from game.catalog.kind import Carries, Role
from game.planning.starter.design import JOBS, PAINT, Scale
from game.planning.starter.designs import design
from game.world.edges import Edge
from game.world.modules import Module
from game.world.trunk_pieces import Arm


def meanings_of(module: Module) -> dict[Edge, str]:
    """Only ports that could be taken for each other get a word, such as “top layer”."""
    if module.name not in _titles():
        return {}
    made, found = design(*_titles()[module.name]), {}
    for role, ends in ((Role.IN, made.inputs), (Role.OUT, made.outputs)):
        for end in ends if len({end.carries for end in ends}) < len(ends) else ():
            carries = Carries.MAIN if end.carries == PAINT else Carries.TRUNK
            arm = Arm((end.side + module.rotation) % 4)
            found[Edge(module.block(end.x, end.y), arm, carries, role)] = end.meaning
    return found if made.size == module.design.size else {}


@cache
def _titles() -> dict[str, tuple[str, Scale]]:
    return {
        f"{job.title}, one {scale.name.lower()}": (name, scale)
        for name, job in JOBS.items()
        for scale in job.scales
        if job.inputs and scale != Scale.BELT
    }
