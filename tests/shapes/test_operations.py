import json
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.cli.shape import work
from game.errors import InputError
from game.shapes.codes import parse_shape, shape_code
from tests.shapes import plain

COLOURS = "urgbcmywk"
parts = st.one_of(
    st.sampled_from(["--", "--", "P-"]),
    st.sampled_from(["c" + colour for colour in COLOURS]),
    st.sampled_from([form + colour for form in "CRSW" for colour in COLOURS]),
)
layers = st.lists(parts, min_size=4, max_size=4).map("".join)
codes = st.lists(layers, min_size=1, max_size=4).map(":".join)


def test_the_worked_operations_hold(shapez2):
    for case in json.loads((shapez2 / "operations.json").read_text()):
        assert work(case["op"], case["inputs"]) == case["outputs"], case


@settings(max_examples=1000, deadline=None, derandomize=True)
@given(codes, codes, st.sampled_from(COLOURS))
@pytest.mark.long
def test_the_packed_operations_agree_with_the_plain_rules(one, other, colour):
    first, second = plain.read(one), plain.read(other)
    assert shape_code(parse_shape(one)) == plain.write(first)
    for name, arguments, results in (
        ("rotate-cw", [one], [plain.rotate(first, 1)]),
        ("rotate-180", [one], [plain.rotate(first, 2)]),
        ("rotate-ccw", [one], [plain.rotate(first, 3)]),
        ("cut", [one], plain.cut(first)),
        ("half-destroy", [one], plain.cut(first)[1:]),
        ("swap", [one, other], plain.swap(first, second)),
        ("stack", [one, other], [plain.stack(first, second)]),
        ("pin-push", [one], [plain.pin_push(first)]),
        ("paint", [one, colour], [plain.paint(first, colour)]),
        ("crystal", [one, colour], [plain.crystal(first, colour)]),
    ):
        assert work(name, arguments) == [plain.write(result) for result in results], name


def test_every_pair_of_colours_mixes_by_the_rules():
    table = {"rg": "y", "rb": "m", "gb": "c", "ww": "k", "kw": "u"}
    table |= {"ry": "r", "rm": "r", "gy": "g", "gc": "g", "bm": "b", "bc": "b"}
    table |= dict.fromkeys(("rc", "gm", "by", "ym", "yc", "mc"), "w")
    table |= {neutral + colour: colour for neutral in "wk" for colour in "rgbcmy"}
    table |= {"u" + colour: colour for colour in COLOURS}
    for one, other in product(COLOURS, repeat=2):
        expected = table.get(one + other) or table.get(other + one) or (one == other and one)
        assert work("mix", [one, other]) == [expected]


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("HuHuHuHuHuHu", "hexagonal"),
        (":".join(["CuCuCuCu"] * 5), "fifth layer"),
        ("XuCuCuCu", "part X"),
        ("CuCuCuYu", "part Y"),
        ("cucucuCU", "'CU' is no part"),
        ("CuCuCu", "8 letters, not 6"),
        ("", "8 letters, not 0"),
    ],
)
def test_a_code_that_is_no_shape_is_refused_by_name(code, cause):
    with pytest.raises(InputError, match=cause):
        parse_shape(code)
