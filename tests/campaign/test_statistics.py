import json
import random

import pytest

from game.campaign.statistics import HOUR, MINUTE, SPANS, STEPS, TEN_MINUTES, Statistics
from game.errors import InputError
from game.shapes.codes import parse_shape

CIRCLE, SQUARE, STAR = SHAPES = [parse_shape(form * 4) for form in ("Cu", "Ru", "Su")]


def story(seed):
    """Deliveries by tick, in bursts between silences of every length up to over an hour."""
    dice, tick, deliveries = random.Random(seed), 0, {}
    for _ in range(400):
        tick += dice.randint(1, dice.choices([3, 90, 4000, 250_000], [60, 100, 40, 1])[0])
        deliveries[tick] = {s: dice.randint(1, 9) for s in dice.sample(SHAPES, dice.randint(1, 3))}
    return deliveries, tick + dice.randint(1, 2000)


def counted(deliveries, end):
    statistics = Statistics()
    for tick, delivered in deliveries.items():
        statistics.book(tick, delivered)
    statistics.settle(end)
    return statistics


@pytest.mark.parametrize("seed", range(8))
def test_series_are_the_deliveries_in_each_whole_step(seed):
    deliveries, end = story(seed)
    statistics = counted(deliveries, end)
    for span in SPANS:
        step = span * 60 // STEPS
        start, expected = end // step * step - span * 60, {}
        for tick, delivered in deliveries.items():
            for shape, count in delivered.items():
                if start <= tick < start + span * 60:
                    expected.setdefault(shape, [0] * STEPS)[(tick - start) // step] += count
        assert statistics.series(span) == expected
    for shape in SHAPES:
        assert statistics.last_minute(shape) == sum(statistics.series(MINUTE).get(shape, []))


@pytest.mark.parametrize("seed", range(8))
def test_the_state_does_not_depend_on_settling_saving_or_order_within_a_tick(seed):
    deliveries, end = story(seed)
    dice, statistics, before = random.Random(seed), Statistics(), 0
    for tick, delivered in deliveries.items():
        for _ in range(dice.randint(0, 3)):
            statistics.settle(dice.randint(before, tick))
        statistics.book(tick, dict(reversed(delivered.items())))
        if dice.random() < 0.05:
            statistics = Statistics.restored(json.loads(json.dumps(statistics.saved())))
        before = tick
    statistics.settle(end)
    assert json.dumps(statistics.saved()) == json.dumps(counted(deliveries, end).saved())


def test_the_last_minute_is_sixty_whole_seconds():
    statistics = counted({59: {CIRCLE: 1}}, 59)
    seen = []
    for tick in (59, 60, 3659, 3660):
        statistics.settle(tick)
        seen.append(statistics.last_minute(CIRCLE))
    assert seen == [0, 1, 1, 0]


def test_a_shape_is_forgotten_after_an_hour():
    statistics = counted({0: {CIRCLE: 1}, 3600: {STAR: 2}}, 61 * 3600)
    assert list(statistics.series(HOUR)) == [STAR]
    assert "Cu" not in json.dumps(statistics.saved())


def test_a_young_game_covers_only_part_of_a_span():
    statistics = Statistics(tick=1000 * 60)
    assert [statistics.covered(span) for span in SPANS] == [0, 0, 0]
    statistics.settle(1095 * 60)
    assert [statistics.covered(span) for span in (MINUTE, TEN_MINUTES, HOUR)] == [60, 90, 80]


@pytest.mark.parametrize(
    "damage",
    [
        {"second": -1},
        {"second": 2.5},
        {"began": 101},
        {"more": 1},
        {"open": {"CuCuCuCu": 0}},
        {"open": {"CuCuCuCu": True}},
        {"open": {"circle": 1}},
        {"open": {"--------": 1}},
        {"open": {"CuCuCuCu\n": 1}},
        {"spans": [[], []]},
        {"spans": [[[39, {"CuCuCuCu": 1}]], [], []]},
        {"spans": [[[100, {"CuCuCuCu": 1}]], [], []]},
        {"spans": [[[50, {"CuCuCuCu": 1}], [50, {"CuCuCuCu": 1}]], [], []]},
    ],
    ids=str,
)
def test_nonsense_is_refused_in_one_line(damage):
    sound = counted({3000: {CIRCLE: 1}}, 6000).saved()
    assert Statistics.restored(sound).last_minute(CIRCLE) == 1
    with pytest.raises(InputError, match=r"\A[^\n]+\Z"):
        Statistics.restored(sound | damage)
