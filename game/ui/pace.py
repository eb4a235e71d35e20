"""How fast the game runs."""

SPEEDS = (0.25, 1.0, 2.0, 4.0, 16.0)


class Pace:
    def __init__(self) -> None:
        self.paused = False
        self.chosen = 1.0

    @property
    def speed(self) -> float:
        return 0.0 if self.paused else self.chosen

    def toggle(self) -> None:
        self.paused = not self.paused

    def shift(self, way: int) -> None:
        place = SPEEDS.index(self.chosen) + way
        self.paused, self.chosen = False, SPEEDS[min(max(place, 0), len(SPEEDS) - 1)]
