"""The innermost steps of drawing, eight pixels at a time.

They are written as LLVM vectors, which every CPU runs with its own widest instructions, and in
integers, so that all of them give the same pixels. A pixel is premultiplied 0xAARRGGBB. For
arithmetic it is split into two halves of 16-bit lanes: blue with red, and green with alpha.
Nothing here checks bounds.

A pixel that must stay as it is gets a clear one drawn over it. Choosing between the old pixel and
the new would become a masked store, which on AMD's Zen 3 costs more than the whole blend.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from llvmlite import ir

from game.kernels import intrinsic

LANES = 8
DAB = 2 * LANES
"""The words of eight pixels that are ready to blend: their colours, then their weights."""
ONE = 1 << 16
"""Positions are fixed-point numbers with this unit."""

Value = Any
Halves = tuple[Value, Value]

_I32, _I64 = ir.IntType(32), ir.IntType(64)
_PIXELS = ir.VectorType(_I32, LANES)
_CHANNELS = ir.VectorType(ir.IntType(16), 2 * LANES)
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_KEEPING_LEVEL = _PIXELS(256 << 16)


class _Code:
    """Writes vector instructions."""

    def __init__(self, context: Any, builder: Any) -> None:
        self.context, self.b = context, builder

    def numbers(self, types: Any, kinds: Any, packed: Value) -> list[Value]:
        """Arguments as 64-bit integers. An array becomes the address of its first element."""
        values = [self.b.extract_value(packed, place) for place in range(len(kinds))]
        return [
            self.b.ptrtoint(self.context.make_array(kind)(self.context, self.b, value).data, _I64)
            if isinstance(kind, types.Array)
            else self.context.cast(self.b, value, kind, types.int64)
            for kind, value in zip(kinds, values, strict=True)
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

    def load_from(self, address: Value, pixel: Value, lane: Value) -> Halves:
        """The lanes before `lane` are clear."""
        wanted = self.b.icmp_signed(">=", _PIXELS(list(range(LANES))), self.spread(lane))
        pixels = self.b.load(self.pointer(address, pixel), align=4)
        return self.split(self.b.select(wanted, pixels, _PIXELS(0)))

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

    def first_lanes(self, count: Value, values: Value) -> Value:
        """The lanes from `count` on become zero."""
        wanted = self.b.icmp_signed("<", _PIXELS(list(range(LANES))), self.spread(count))
        return self.b.select(wanted, values, _PIXELS(0))

    def load(self, address: Value, at: Value) -> Value:
        return self.b.load(self.pointer(address, at), align=4)

    def looked_up(self, address: Value, places: Value) -> Value:
        found = _PIXELS(None)
        for lane in map(_I32, range(LANES)):
            place = self.b.zext(self.b.extract_element(places, lane), _I64)
            word = self.b.load(self.pointer(address, place, _I32))
            found = self.b.insert_element(found, word, lane)
        return found

    def mix(self, *parts: tuple[Value, Value]) -> Value:
        """Each part is pixels and their weights out of 256. The result's top byte is zero."""
        low = high = _CHANNELS(0)
        for pixels, weights in parts:
            ends, middle = (self.b.mul(half, self.twice(weights)) for half in self.split(pixels))
            low, high = self.b.add(low, ends), self.b.add(high, middle)
        green = self.b.and_(self.b.bitcast(high, _PIXELS), _PIXELS(0xFF00))
        return self.b.or_(self.b.bitcast(self.b.lshr(low, _CHANNELS(8)), _PIXELS), green)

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


def _step(write: Callable[..., Value], returns: str = "void") -> Callable[..., Any]:
    """Make a function that writes instructions callable from kernels, with its arguments."""

    def define(types: Any, *kinds: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Value:
            code = _Code(context, builder)
            return write(code, *code.numbers(types, signature.args[0], values[0]))

        return getattr(types, returns)(types.StarArgTuple.from_types(kinds)), generate

    define.__name__ = write.__name__
    return intrinsic(define)


@partial(_step, returns="int64")
def showing_lanes(code: _Code, atlas: Value, source: Value) -> Value:
    """(atlas, source): a bit for each of eight pixels that is not clear."""
    b = code.b
    showing = b.icmp_signed("!=", b.load(code.pointer(atlas, source), align=4), _PIXELS(0))
    return b.zext(b.bitcast(showing, ir.IntType(LANES)), _I64)


@_step
def prepare_dab(code: _Code, *arguments: Value) -> None:
    """(dabs, at, atlas, source, skipped, keep, wash, level): a dab of pixels with a `Tint`.

    So many pixels at its start are skipped. Those that are mostly opaque will leave `level`.
    """
    dabs, at, atlas, source, skipped, keep, wash, level = arguments
    b, top = code.b, code.tinted(code.load_from(atlas, source, skipped), keep, wash)
    alpha = code.alpha(top)
    covers = b.icmp_signed(">", alpha, _PIXELS(127))
    levels = b.select(covers, code.spread(b.shl(level, _I64(24))), _PIXELS(0))
    colours = b.or_(b.and_(code.join(top), _PIXELS(0xFFFFFF)), levels)
    _write_dab(code, dabs, at, colours, alpha, b.select(covers, _PIXELS(0), _KEEPING_LEVEL))


@_step
def prepare_shade(code: _Code, *arguments: Value) -> None:
    """(dabs, at, atlas, source, skipped, keep): a dab that only darkens."""
    dabs, at, atlas, source, skipped, keep = arguments
    alpha = code.alpha(code.tinted(code.load_from(atlas, source, skipped), keep, _I64(0)))
    _write_dab(code, dabs, at, _PIXELS(0), alpha, _KEEPING_LEVEL)


def _write_dab(
    code: _Code, dabs: Value, at: Value, colours: Value, alpha: Value, of_level: Value
) -> None:
    """A pixel has two weights out of 256: for the colour under it, and for the level."""
    b = code.b
    b.store(colours, code.pointer(dabs, at), align=4)
    weights = b.or_(b.sub(_PIXELS(256), alpha), of_level)
    b.store(weights, code.pointer(dabs, b.add(at, _I64(LANES))), align=4)


@_step
def blend(code: _Code, *arguments: Value) -> None:
    """(band, at, dabs, source, reach): draw a dab over a band.

    A band's top byte is not alpha but the level of the highest thing that covers the pixel. Pixels
    above `reach` are left alone.
    """
    band, at, dabs, source, reach = arguments
    b, place = code.b, code.pointer(band, at)
    under = b.load(place, align=4)
    hidden = b.icmp_signed(">", b.lshr(under, _PIXELS(24)), code.spread(reach))
    colours, weights = (
        b.select(hidden, clear, b.load(code.pointer(dabs, b.add(source, _I64(part))), align=4))
        for part, clear in ((0, _PIXELS(0)), (LANES, _PIXELS(256 << 16 | 256)))
    )
    weights = b.bitcast(weights, _CHANNELS)
    of_colours = code.pick(weights, weights, [lane & -2 for lane in range(2 * LANES)])
    low, high = code.split(under)
    low = b.lshr(b.mul(low, of_colours), _CHANNELS(8))
    high = b.and_(b.mul(high, weights), _CHANNELS(-1 << 8))
    b.store(b.add(colours, b.bitcast(b.or_(low, high), _PIXELS)), place, align=4)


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
    sampled = b.select(inside, code.join(code.between(upper, lower, vs)), _PIXELS(0))
    top = code.tinted(code.split(sampled), keep, wash)
    b.store(code.over(top, b.load(place, align=4)), place, align=4)


@_step
def tinge(code: _Code, *arguments: Value) -> None:
    """(band, at, count, parts, x, depth, slope, shares, pattern, offset, colour): paint a field.

    A pixel's depth is `depth + slope * parts[x]`, with 16 further bits. That looks up the colour's
    share of it, of which `pattern[offset]` 256ths are taken away.
    """
    band, at, count, parts, x, depth, slope, shares, pattern, offset, colour = arguments
    b = code.b
    depths = b.add(code.spread(depth), b.mul(code.spread(slope), code.load(parts, x)))
    share = code.looked_up(shares, b.and_(b.lshr(depths, _PIXELS(16)), _PIXELS(0xFF)))
    share = b.sub(share, b.lshr(b.mul(share, code.load(pattern, offset)), _PIXELS(8)))
    share = code.first_lanes(count, share)
    mixed = code.mix(
        (code.load(band, at), b.sub(_PIXELS(256), share)), (code.spread(colour), share)
    )
    b.store(mixed, code.pointer(band, at), align=4)


TILE_PHASE, TILE_CORE = 10, 16
"""A word of a map's tile has its body's share in the lowest bits, and the others from these."""


@_step
def draw_tile(code: _Code, *arguments: Value) -> None:
    """(band, at, count, tiles, source, fade, body, core, blinks, pulses, mark).

    Draw a row of a map's tile on bare ground. Its shares of the two colours are faded by 64ths.
    A pixel that it mostly covers gets level 1. If it `pulses`, those of its core instead get `mark`
    with the tile's phase added to the lowest six bits, and so do those of a body that `blinks`.
    """
    band, at, count, tiles, source, fade, body, core, blinks, pulses, mark = arguments
    b, words = code.b, code.first_lanes(count, code.load(tiles, source))
    shares = b.bitcast(b.and_(words, _PIXELS(0x1FF << TILE_CORE | 0x1FF)), _CHANNELS)
    shares = b.bitcast(b.lshr(b.mul(shares, code.twice(code.spread(fade))), _CHANNELS(6)), _PIXELS)
    of_body, of_core = b.and_(shares, _PIXELS(0xFFFF)), b.lshr(shares, _PIXELS(TILE_CORE))
    both = b.add(of_body, of_core)
    mixed = code.mix(
        (code.load(band, at), b.sub(_PIXELS(256), both)),
        (code.spread(body), of_body),
        (code.spread(core), of_core),
    )
    moving = b.add(of_core, b.and_(of_body, code.spread(b.neg(blinks))))
    moves = b.icmp_signed(">", b.and_(moving, code.spread(b.neg(pulses))), _PIXELS(127))
    phases = b.and_(b.add(b.lshr(words, _PIXELS(TILE_PHASE)), code.spread(mark)), _PIXELS(63))
    marks = b.or_(phases, code.spread(b.and_(mark, _I64(~63))))
    levels = b.select(moves, marks, b.zext(b.icmp_signed(">", both, _PIXELS(127)), _PIXELS))
    b.store(b.or_(mixed, b.shl(levels, _PIXELS(24))), code.pointer(band, at), align=4)


@_step
def darken(code: _Code, *arguments: Value) -> None:
    """(band, at, mark, beat, fading): darken the pixels whose level is `mark` plus a phase.

    They lose `fading` 1024ths for each of the 64 phases that they lie behind the beat, and get
    level 1.
    """
    band, at, mark, beat, fading = arguments
    b, pixels = code.b, code.load(band, at)
    phases = b.sub(b.lshr(pixels, _PIXELS(24)), code.spread(mark))
    chosen = b.icmp_signed("==", b.and_(phases, _PIXELS(~63)), _PIXELS(0))
    some = ir.IntType(LANES)
    with b.if_then(b.icmp_unsigned("!=", b.bitcast(chosen, some), some(0))):
        behind = b.and_(b.sub(code.spread(beat), phases), _PIXELS(63))
        gain = b.sub(_PIXELS(256), b.lshr(b.mul(behind, code.spread(fading)), _PIXELS(2)))
        change = b.xor(pixels, b.or_(code.mix((pixels, gain)), _PIXELS(1 << 24)))
        darker = b.xor(pixels, b.and_(change, b.sext(chosen, _PIXELS)))
        b.store(darker, code.pointer(band, at), align=4)


@_step
def look_across(code: _Code, *arguments: Value) -> None:
    """(band, at, count, colours, last, x, spacing, x0, x1, dy, radius, is_hollow, step).

    Write the colours of a ribbon's pixels, which lie `spacing` apart from `x`, and clear all but
    `count` of them. Each has the colour for its distance beyond the radius, in steps, from the line
    between `x0` and `x1` that is `dy` away. Square roots are exact on every CPU.
    """
    band, at, count, colours, last, x, spacing, x0, x1, dy, radius, is_hollow, step = arguments
    b, zero = code.b, _FLOATS(0.0)

    def floats(number: Value) -> Value:
        first = b.insert_element(_FLOATS(None), b.sitofp(number, ir.FloatType()), _I32(0))
        return b.shuffle_vector(first, first, _PIXELS(0))

    def pick(test: str, one: Value, other: Value) -> Value:
        return b.select(b.fcmp_ordered(test, one, other), one, other)

    xs = b.sitofp(code.ramp(x, spacing), _FLOATS)
    dx = pick(">", pick(">", b.fsub(floats(x0), xs), b.fsub(xs, floats(x1))), zero)
    shape = ir.FunctionType(_FLOATS, [_FLOATS])
    root = b.module.declare_intrinsic(f"llvm.sqrt.v{LANES}f32", fnty=shape)
    beyond = b.fsub(b.call(root, [b.fadd(b.fmul(dx, dx), floats(b.mul(dy, dy)))]), floats(radius))
    beyond = pick(">", beyond, b.fmul(beyond, floats(b.neg(is_hollow))))
    places = b.fptosi(pick("<", b.fdiv(beyond, floats(step)), floats(last)), _PIXELS)
    found = code.first_lanes(count, code.looked_up(colours, places))
    b.store(found, code.pointer(band, at), align=4)


@_step
def glow(code: _Code, *arguments: Value) -> None:
    """(line, at, shift, rocks, last, height, rise, glows, deepest, depth, slope, ink).

    Paint a seam in the rock. Heights and depths have `shift` further bits. A height wraps round
    after `last`, and looks up a rock's colour with its vein above it. A depth looks up two bytes:
    the ink's share of the pixel, and how much the vein adds to that.
    """
    line, at, shift, rocks, last, height, rise, glows, deepest, depth, slope, ink = arguments
    b, bits = code.b, code.spread(shift)
    rock = code.looked_up(rocks, b.and_(b.lshr(code.ramp(height, rise), bits), code.spread(last)))
    depths = b.lshr(code.ramp(depth, slope), bits)
    is_inside = b.icmp_unsigned("<", depths, code.spread(deepest))
    shares = code.looked_up(glows, b.select(is_inside, depths, code.spread(deepest)))
    vein = b.lshr(b.mul(b.lshr(shares, _PIXELS(8)), b.lshr(rock, _PIXELS(24))), _PIXELS(8))
    share = b.add(b.and_(shares, _PIXELS(0xFF)), vein)
    mixed = code.mix((rock, b.sub(_PIXELS(256), share)), (code.spread(ink), share))
    b.store(mixed, code.pointer(line, at), align=4)
