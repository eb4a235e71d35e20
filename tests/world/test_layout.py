import numba
import numpy as np

from game.world.layout import BUILDING, Building, Layout

LINE = Layout.of(Building("belt", x, 0) for x in range(6))


def test_kernels_see_one_type_of_rows_however_a_layout_was_made():
    strided = Layout(LINE.rows[::2])
    read_only = Layout(np.frombuffer(LINE.rows.tobytes(), BUILDING))
    assert list(strided) == list(LINE)[::2] and list(read_only) == list(LINE)
    assert numba.typeof(strided.rows) == numba.typeof(read_only.rows) == numba.typeof(LINE.rows)
