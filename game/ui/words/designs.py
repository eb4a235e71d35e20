"""Words for the starter designs."""

from game.catalog.kind import BASE_SPEED
from game.catalog.kinds import NUMBER
from game.planning.building import Preview
from game.planning.starter.design import PAINT, Design, End, Scale
from game.planning.starter.mining import A_LANE
from game.ui.words.figures import counted
from game.world.commands import IS_REFUSED

GROUP_NAMES = {scale: f"For one {scale.name.lower()}" for scale in Scale}


def design_summary(design: Design, belt_speed: int) -> str:
    unit = "tiles" if design.scale == Scale.BELT else "blocks"
    size = "fits the field" if design.fits_itself else "{}×{} {}".format(*design.size, unit)
    size = "1 block" if design.size == (1, 1) and not design.fits_itself else size
    return f"{_amount(design.outputs[0], belt_speed)} a minute · {size}"


def design_lines(design: Design, belt_speed: int) -> tuple[str, ...]:
    def listed(ends: tuple[End, ...]) -> str:
        amounts = (f"{_amount(end, belt_speed)} ({end.meaning})" for end in ends)
        return " and ".join(amounts) if len(ends) > 1 else _amount(ends[0], belt_speed)

    if design.fits_itself:
        return design.job.note, f"It gives up to {listed(design.outputs)} a minute."
    lines = (
        f"It takes {listed(design.inputs)} a minute, and gives {listed(design.outputs)}.",
        design.job.note,
        counted(design.layout.count),
    )
    return tuple(filter(None, lines))


def fitting_words(design: Design, preview: Preview | None, belt_speed: int) -> str:
    """Say what a mine or pump in hand would give where it is held."""
    if not preview or IS_REFUSED[preview.verdicts].any():
        return design.title
    miners = int((preview.layout.rows["kind"] == NUMBER[design.job.machine]).sum())
    (end,) = design.outputs
    end = end._replace(rate=end.rate * miners // (A_LANE * design.scale.value))
    return f"{_amount(end, belt_speed)} a minute here"


def _amount(end: End, belt_speed: int) -> str:
    return f"{end.rate * belt_speed // BASE_SPEED:,}" + " L" * (end.carries == PAINT)
