"""What `shapemill run` found, as tables for a person to read."""

from collections.abc import Iterator, Mapping, Sequence
from textwrap import wrap

from game.catalog.kinds import KINDS, NUMBER
from game.cli.terminal.output import Report, printable
from game.shapes.colours import LETTERS, NAMES
from game.sim.measure.trial import Trial
from game.sim.query.diagnosis.findings import Inspection

_MOST_ROWS = 20
_WIDTH = 76
_SIZES = ("buildings", "nodes", "clusters", "handovers")
_NOT_SETTLED = (
    "The factory has not settled, so these figures are not its lasting rate.\n"
    "It is still filling or draining (raise --warmup), or it works in bursts (raise --seconds)."
)


def summary(report: Report, trial: Trial, seconds: float) -> str:
    paint = {f"{NAMES[LETTERS.index(c)]} paint, litres": n for c, n in trial.paint.items()}
    machines = trial.slow[trial.causes :]
    listed = min(len(machines), _MOST_ROWS)
    more = f", {listed} listed" if listed < trial.slow_machines else ""
    sections = (
        "" if trial.settled else _NOT_SETTLED if seconds else "No time was counted.",
        _counts("Delivered", trial.delivered | paint, seconds, trial.settled)
        or f"Nothing was delivered{'' if trial.settled else ' in the counted time'}.",
        _counts("Trashed", trial.trashed, seconds, trial.settled),
        _buildings("Limited by", trial.slow[: trial.causes]),
        _buildings(f"Below their rate: {trial.slow_machines:,}{more}", machines),
        _tally("Stalled", report["stalled"]),
        _tally("Skipped on import", report["skipped"]),
        _finished(report["finished"]) if "finished" in report else "",
        _tally("Size", {name: report[name] for name in _SIZES}),
        f"{seconds:g} s counted after {report['warmup']:g} s of warm-up, "
        f"in {report['sim_wall_seconds']:.3f} s. "
        f"Tick {report['tick']}, hash {report['hash']}",
    )
    return "\n\n".join(filter(None, sections))


def _counts(title: str, counts: Mapping[str, float], seconds: float, settled: bool) -> str:
    if not settled:
        return _table((title, "in all"), [(name, _figure(n)) for name, n in counts.items()], "<>")
    rows = [(name, _figure(n * 60 / seconds), _figure(n)) for name, n in counts.items()]
    return _table((title, "a minute", "in all"), rows, "<>>")


def _finished(names: Sequence[str]) -> str:
    lines = wrap(", ".join(names), _WIDTH, break_on_hyphens=False)
    return "\n  ".join([f"Goals finished: {len(names)}", *lines])


def _tally(title: str, counts: dict[str, int]) -> str:
    return _table((title, ""), [(printable(name), f"{n:,}") for name, n in counts.items()], "<>")


def _buildings(title: str, inspections: Sequence[Inspection]) -> str:
    rows = [
        (
            KINDS[NUMBER[each.building.kind]].title,
            *(str(number) for number in each.building[1:4]),
            f"{_figure(each.rate)} of {_figure(each.top_rate)}",
            each.reason,
        )
        for each in inspections[:_MOST_ROWS]
    ]
    return _table((title, "x", "y", "floor", "a minute", ""), rows, "<>>>><")


def _figure(number: float) -> str:
    return f"{number:,.1f}".removesuffix(".0")


def _table(heading: Sequence[str], rows: Sequence[Sequence[str]], aligns: str) -> str:
    def lines() -> Iterator[str]:
        table = [heading, *((f"  {first}", *rest) for first, *rest in rows)]
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        for row in table:
            cells = zip(row, aligns, widths, strict=True)
            yield "  ".join(f"{cell:{align}{width}}" for cell, align, width in cells).rstrip()

    return "\n".join(lines()) if rows else ""
