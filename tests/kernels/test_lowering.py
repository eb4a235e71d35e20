"""The operations that `game.kernels` writes itself must give what Python and numpy give."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event
from typing import NamedTuple

import numba
import numpy as np
import pytest

from game.kernels import fetch_and_add, inner
from game.kernels.declared import Kernel  # `kernel` would have the warm-up answer for these

ROW = np.dtype([("flag", np.int8), ("number", np.int64), ("parts", np.int16, (3,))])
EDGES = [0, 1, -1, 7, -7, 8, -8, 20, -20, 21, -21, 2**63 - 1, -(2**63)]


@Kernel
def divided(number):
    return number // 1, number % 1, number // 8, number % 8, number // 20, number % 20, number % -3


@Kernel
def extremes(small, number, fraction):
    return min(small, number), max(small, number, 3), min(number, fraction), max(1.5, fraction, 2)


@Kernel
def counted(start, stop):
    total = 0
    for number in range(start, stop):
        for other in range(number):
            total += 100 * number + other
    for number in range(stop, start, -2):
        total = 3 * total + number
    return total


@Kernel
def shuffled(cube, column, index, small):
    cube[index, -1, small] = cube[-1, index, 0] + 1000.75
    cube[0, 0, 1] = column[index] > 0
    return cube[1][index, -2]


class Inside(NamedTuple):
    rows: np.ndarray
    step: int


class Outside(NamedTuple):
    scale: float
    inside: Inside
    grid: np.ndarray


@inner
def copy_row(inside, source, target):
    rows, step = inside
    rows[target] = rows[source]
    rows[target].parts[-1] += step


@inner
def measures(grid):
    return grid.size + 100 * grid.strides[0] + 10_000 * grid.itemsize + grid[1:, 1][0]


@Kernel
def reworked(outside, other):
    chosen = outside.inside
    for turn in range(3):
        copy_row(chosen, 0, turn)
        chosen = other if turn else Inside(other.rows[1:], 50)
    return outside.scale * measures(outside.grid)


@pytest.mark.parametrize("number", EDGES)
def test_division_rounds_down(number):
    assert divided(number) == divided.function(number)


@pytest.mark.parametrize("number", [-(2**40), -3, 0, 200, 201])
@pytest.mark.parametrize("fraction", [-0.5, 2.5, float("nan")])
def test_extremes_of_mixed_types(number, fraction):
    assert extremes(np.uint8(200), number, fraction) == extremes.function(200, number, fraction)


@pytest.mark.parametrize(("start", "stop"), [(0, 0), (0, 6), (5, 2), (-4, 3), (-1, -1), (3, 4)])
def test_ranges(start, stop):
    assert counted(start, stop) == counted.function(start, stop)


@pytest.mark.parametrize("index", [0, 1, -1, -2])
def test_indices_count_from_either_end_of_each_axis(index):
    ours, numpys = (np.arange(1500, dtype=np.int32).reshape(2, 3, 250) for _ in range(2))
    others = np.arange(-2, 4).reshape(3, 2)[:, 1], index, np.uint8(200)
    assert shuffled(ours, *others) == shuffled.function(numpys, *others)
    assert np.array_equal(ours, numpys)


@pytest.mark.skipif(not numba.config.BOUNDSCHECK, reason="needs NUMBA_BOUNDSCHECK=1")
@pytest.mark.parametrize(("index", "small"), [(2, 0), (-3, 0), (0, 250)])
def test_an_index_out_of_bounds_is_caught(index, small):
    with pytest.raises(IndexError):
        shuffled(
            np.zeros((2, 3, 250), np.int32), np.ones((3, 2), int)[:, 1], index, np.uint8(small)
        )


def test_bundles_are_passed_nested_chosen_and_made():
    first, second = np.zeros(3, ROW), np.zeros(3, ROW)
    first[0], second[:2] = (1, 2, (3, 4, 5)), [(6, 7, (8, 9, 10)), (11, 12, (13, 14, 15))]
    grid = np.arange(6, dtype=np.int16).reshape(2, 3)
    assert reworked(Outside(0.5, Inside(first, 1), grid), Inside(second, 2)) == 20_610 / 2
    assert first["parts"].tolist() == [[3, 4, 6], [0, 0, 0], [0, 0, 0]]
    assert second[["flag", "number"]].tolist() == [(6, 7), (11, 12), (6, 7)]
    assert second["parts"][2].tolist() == [8, 9, 12]


def test_a_number_in_a_bundle_that_does_not_fit_is_refused():
    inside = Inside(np.zeros(3, ROW), 1)
    outside = Outside(0.5, inside, np.zeros((2, 3), np.int16))
    reworked(outside, inside)
    with pytest.raises(OverflowError):
        reworked(outside, inside._replace(step=2**70))


def test_python_cannot_call_an_inner_function():
    with pytest.raises(TypeError, match="measures can only be called from a kernel"):
        measures(np.zeros((2, 2)))


def sees_a_change(counter, looks):
    first = fetch_and_add(counter, 0)
    while looks and fetch_and_add(counter, 0) == first:
        looks -= 1
    return looks > 0


@pytest.mark.parametrize(("keeps_gil", "looks"), [(True, 10**7), (False, 10**10)])
def test_python_runs_beside_a_kernel_unless_it_is_brief(keeps_gil, looks):
    counter, done, kernel = np.zeros(1, np.int64), Event(), Kernel(sees_a_change, keeps_gil)
    kernel(counter, 0)

    def count():
        while not done.is_set():
            counter[0] += 1

    with ThreadPoolExecutor(1) as pool:
        pool.submit(count)
        try:
            assert kernel(counter, looks) != keeps_gil
        finally:
            done.set()
