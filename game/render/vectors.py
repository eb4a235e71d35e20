"""The innermost steps of drawing, eight pixels at a time.

They are written as LLVM vectors, which every CPU runs with its own widest instructions, and in
integers, so that all of them give the same pixels. A pixel is premultiplied 0xAARRGGBB. For
arithmetic it is split into two halves of 16-bit lanes: blue with red, and green with alpha.
Nothing here checks bounds.
"""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LANES = 8
ONE = 1 << 16
"""Positions are fixed-point numbers with this unit."""

Value = Any
Halves = tuple[Value, Value]

_I32, _I64 = ir.IntType(32), ir.IntType(64)
_PIXELS = ir.VectorType(_I32, LANES)
_CHANNELS = ir.VectorType(ir.IntType(16), 2 * LANES)


class _Code:
    """Writes vector instructions."""

    def __init__(self, context: Any, builder: Any) -> None:
        self.context, self.b = context, builder

    def numbers(self, kinds: Any, values: Value) -> list[Value]:
        """Arguments as 64-bit integers. An array becomes the address of its first element."""
        return [
            self.b.ptrtoint(self.context.make_array(kind)(self.context, self.b, value).data, _I64)
            if isinstance(kind, types.Array)
            else self.context.cast(self.b, value, kind, types.int64)
            for kind, value in zip(kinds, cgutils.unpack_tuple(self.b, values), strict=True)
        ]

    def pointer(self, address: Value, pixel: Value, kind: Any = _PIXELS) -> Value:
        return self.b.inttoptr(self.b.add(address, self.b.shl(pixel, _I64(2))), kind.as_pointer())

    def spread(self, number: Value) -> Value:
        first = self.b.insert_element(_PIXELS(None), self.b.trunc(number, _I32), _I32(0))
        return self.b.shuffle_vector(first, first, _PIXELS(0))

    def ramp(self, start: Value, step: Value) -> Value:
        steps = self.b.mul(self.spread(step), _PIXELS(list(range(LANES))))
        return self.b.add(self.spread(start), steps)

    def split(self, pixels: Value) -> Halves:
        channels = self.b.bitcast(pixels, _CHANNELS)
        return self.b.and_(channels, _CHANNELS(0xFF)), self.b.lshr(channels, _CHANNELS(8))

    def load(self, address: Value, pixel: Value) -> Halves:
        return self.split(self.b.load(self.pointer(address, pixel), align=4))

    def join(self, halves: Halves) -> Value:
        return self.b.bitcast(self.b.or_(halves[0], self.b.shl(halves[1], _CHANNELS(8))), _PIXELS)

    def twice(self, weights: Value) -> Value:
        """One weight a pixel, for both of the channels in a half."""
        return self.b.bitcast(self.b.or_(weights, self.b.shl(weights, _PIXELS(16))), _CHANNELS)

    def alpha(self, halves: Halves) -> Value:
        return self.b.lshr(self.b.bitcast(halves[1], _PIXELS), _PIXELS(16))

    def weigh(self, first: Value, first_weight: Value, second: Value, weight: Value) -> Value:
        total = self.b.add(self.b.mul(first, first_weight), self.b.mul(second, weight))
        return self.b.lshr(total, _CHANNELS(8))

    def between(self, first: Halves, second: Halves, position: Value) -> Halves:
        weight = self.twice(self.b.and_(self.b.lshr(position, _PIXELS(8)), _PIXELS(0xFF)))
        rest = self.b.sub(_CHANNELS(256), weight)
        low, high = (self.weigh(a, rest, b, weight) for a, b in zip(first, second, strict=True))
        return low, high

    def tinted(self, halves: Halves, keep: Value, wash: Value) -> Halves:
        def weights(packed: Value, half: int) -> Value:
            return self.b.bitcast(self.spread(self.b.lshr(packed, _I64(32 * half))), _CHANNELS)

        alpha = self.twice(self.alpha(halves))
        low, high = (
            self.weigh(halves[i], weights(keep, i), alpha, weights(wash, i)) for i in (0, 1)
        )
        return low, high

    def over(self, top: Halves, under: Value) -> Value:
        showing = self.b.sub(_CHANNELS(256), self.twice(self.alpha(top)))
        low, high = (
            self.b.lshr(self.b.mul(half, showing), _CHANNELS(8)) for half in self.split(under)
        )
        return self.b.add(self.join(top), self.join((low, high)))

    def pairs(self, address: Value, places: list[Value]) -> Value:
        """The pixel at each place and the one to its right, as one long vector."""
        pair = ir.VectorType(_I32, 2)
        parts = [self.b.load(self.pointer(address, place, pair), align=4) for place in places]
        while len(parts) > 1:
            both = list(range(2 * parts[0].type.count))
            parts = [self.pick(parts[i], parts[i + 1], both) for i in range(0, len(parts), 2)]
        return parts[0]

    def pick(self, first: Value, second: Value, lanes: list[int]) -> Value:
        return self.b.shuffle_vector(first, second, ir.VectorType(_I32, len(lanes))(lanes))

    def neighbours(self, address: Value, places: list[Value]) -> tuple[Halves, Halves]:
        """The pixels at eight places, and those to their right."""
        # In this order, no pixel has to cross between the halves of a 256-bit register.
        first, second = (self.pairs(address, [places[i + j] for j in (0, 1, 4, 5)]) for i in (0, 2))
        left, right = (
            self.split(self.pick(first, second, [i + j for j in (0, 2, 8, 10, 4, 6, 12, 14)]))
            for i in (0, 1)
        )
        return left, right


def _step(write: Callable[..., None]) -> Callable[..., None]:
    """Make a function that writes instructions callable from kernels, with its arguments."""

    def define(typing: Any, *kinds: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
            code = _Code(context, builder)
            write(code, *code.numbers(signature.args[0], values[0]))

        return types.void(types.StarArgTuple.from_types(kinds)), generate

    define.__name__ = write.__name__
    return cast(Callable[..., None], intrinsic(define))


def _blend(code: _Code, place: Value, top: Halves, reach: Value, level: Value) -> None:
    b = code.b
    under = b.load(place, align=4)
    old_level = b.lshr(under, _PIXELS(24))
    covers = b.icmp_signed(">", code.alpha(top), _PIXELS(127))
    new_level = b.select(covers, code.spread(b.shl(level, _I64(24))), under)
    drawn = b.or_(
        b.and_(code.over(top, under), _PIXELS(0xFFFFFF)), b.and_(new_level, _PIXELS(-1 << 24))
    )
    hidden = b.icmp_signed(">", old_level, code.spread(reach))
    b.store(b.select(hidden, under, drawn), place, align=4)


@_step
def blend(code: _Code, *arguments: Value) -> None:
    """(band, at, atlas, source, reach, level): draw pixels over a band.

    A band's top byte is not alpha but the level of the highest thing that covers the pixel. Pixels
    above `reach` are left alone, and those that the source mostly covers take `level`.
    """
    band, at, atlas, source, reach, level = arguments
    _blend(code, code.pointer(band, at), code.load(atlas, source), reach, level)


@_step
def blend_tinted(code: _Code, *arguments: Value) -> None:
    """(band, at, atlas, source, reach, level, keep, wash): the same with a `Tint`."""
    band, at, atlas, source, reach, level, keep, wash = arguments
    top = code.tinted(code.load(atlas, source), keep, wash)
    _blend(code, code.pointer(band, at), top, reach, level)


@_step
def darken(code: _Code, *arguments: Value) -> None:
    """(band, at, atlas, source, opacity): draw black pixels, faded by a weight out of 256.

    Shadows cover more than anything else, and need only a third of the work.
    """
    band, at, atlas, source, opacity = arguments
    b, place = code.b, code.pointer(band, at)
    alpha = b.mul(
        code.twice(code.alpha(code.load(atlas, source))), code.twice(code.spread(opacity))
    )
    showing = b.sub(_CHANNELS(256), b.lshr(alpha, _CHANNELS(8)))
    under = b.load(place, align=4)
    low, high = (b.lshr(b.mul(half, showing), _CHANNELS(8)) for half in code.split(under))
    colours = b.and_(code.join((low, high)), _PIXELS(0xFFFFFF))
    b.store(b.or_(colours, b.and_(under, _PIXELS(-1 << 24))), place, align=4)


@_step
def resample(code: _Code, *arguments: Value) -> None:
    """(atlas, at, count, raster, width, height, u, v, du, dv, keep, wash): draw over a cell.

    It takes up to `count` bilinear samples of the raster at an address, along a line from (u, v).
    Samples beyond the centres of its outermost pixels are clear.
    """
    atlas, at, count, raster, width, height, u, v, du, dv, keep, wash = arguments
    b, us, vs = code.b, code.ramp(u, du), code.ramp(v, dv)
    columns, rows = b.ashr(us, _PIXELS(16)), b.ashr(vs, _PIXELS(16))
    inside = b.icmp_signed("<", _PIXELS(list(range(LANES))), code.spread(count))
    for place, size in ((columns, width), (rows, height)):
        inside = b.and_(inside, b.icmp_unsigned("<", place, code.spread(b.sub(size, _I64(1)))))
    places = b.select(inside, b.add(b.mul(rows, code.spread(width)), columns), _PIXELS(0))
    lanes = [b.zext(b.extract_element(places, _I32(lane)), _I64) for lane in range(LANES)]
    upper, lower = (
        code.between(*code.neighbours(row, lanes), us)
        for row in (raster, b.add(raster, b.shl(width, _I64(2))))
    )
    place = code.pointer(atlas, at)
    under = b.load(place, align=4)
    drawn = code.over(code.tinted(code.between(upper, lower, vs), keep, wash), under)
    b.store(b.select(inside, drawn, under), place, align=4)
