"""Rewrites a player's SVG as a flat list of plain shapes, which is all that the rasteriser sees.

The rasteriser is C that trusts its input, and it leaves out without a word what it cannot draw.
"""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, fromstring

import numpy as np
from numpy.typing import NDArray

from game.errors import InputError

MOST_SHAPES = 300
MOST_NUMBERS = 10_000
_DEEPEST = 50
_UNITS = 128
_FURTHEST = 20_000
"""No length is greater, before or after its transform."""
_WIDEST_STROKE = 512

_NAMESPACE = "{http://www.w3.org/2000/svg}"
_GEOMETRY = {
    "path": ("d",),
    "rect": ("x", "y", "width", "height", "rx", "ry"),
    "circle": ("cx", "cy", "r"),
    "ellipse": ("cx", "cy", "rx", "ry"),
    "line": ("x1", "y1", "x2", "y2"),
    "polyline": ("points",),
    "polygon": ("points",),
}
_GROUPS = ("g", "a", "switch")
_NOT_DRAWN = ("text", "image", "use", "svg", "foreignObject", "script")
_NUMBER = r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_COLOUR = r"#[0-9a-fA-F]{3}|#[0-9a-fA-F]{6}|[a-z]{3,20}|rgb\((?: *[0-9]{1,3},){2} *[0-9]{1,3}\)"
_WORDS = {
    "fill": _COLOUR,
    "stroke": _COLOUR,
    "fill-rule": "nonzero|evenodd",
    "stroke-linecap": "butt|round|square",
    "stroke-linejoin": "miter|round|bevel",
    "stroke-dasharray": "none",
}
_MEASURES = ("stroke-width", "stroke-miterlimit", "fill-opacity", "stroke-opacity")

_Matrix = NDArray[np.float64]


class Drawing(NamedTuple):
    svg: bytes
    tiles: int
    shapes: int


def drawing_of(data: bytes, tiles: tuple[int, int]) -> Drawing:
    """The canvas may have any size that is in the proportions of the tiles."""
    root = _parse(data)
    width, height = (side * _UNITS for side in tiles)
    rules = _class_rules("".join(e.text or "" for e in root.iter() if _tag(e) == "style"))
    shapes, numbers = [], 0
    for shape in _shapes(root, _onto_canvas(root, width, height), {}, rules, 0):
        shapes.append(shape)
        numbers += len(re.findall(_NUMBER, shape))
        if len(shapes) > MOST_SHAPES or numbers > MOST_NUMBERS:
            raise InputError(f"it has more than {MOST_SHAPES} shapes or {MOST_NUMBERS:,} numbers")
    svg = f'<svg width="{width}" height="{height}" viewBox="0 0 {width} {height}">'
    return Drawing(f"{svg}{''.join(shapes)}</svg>".encode(), math.prod(tiles), len(shapes))


def _parse(data: bytes) -> Element:
    # Without its zeros, UTF-16 reads as ASCII.
    if b"<!ENTITY" in data.replace(b"\0", b""):
        raise InputError("it declares entities: save it as plain SVG")
    try:
        root = fromstring(data)
    except (ParseError, ValueError, LookupError) as error:
        raise InputError(f"it is not SVG: {error!s:.100}") from None
    if _tag(root) != "svg":
        raise InputError("it is not SVG: its outermost element is not <svg>")
    return root


def _tag(element: Element) -> str:
    return element.tag.removeprefix(_NAMESPACE)


def _onto_canvas(root: Element, width: int, height: int) -> _Matrix:
    size = f"0 0 {root.get('width', '')} {root.get('height', '')}".replace("px", "")
    box = _numbers("viewBox", root.get("viewBox", size))
    if len(box) != 4 or min(box[2:]) < 0.01:
        raise InputError(f"viewBox: it needs one, such as 0 0 {width} {height}")
    across, down = width / box[2], height / box[3]
    if not math.isclose(across, down, rel_tol=0.01):
        wanted = f"the building needs {width} × {height}, or those proportions"
        raise InputError(f"viewBox: its canvas is {box[2]:g} × {box[3]:g}, and {wanted}")
    return _matrix(across, 0, 0, down, -box[0] * across, -box[1] * down)


def _shapes(
    element: Element, outer: _Matrix, inherited: dict[str, str], rules: dict[str, str], depth: int
) -> Iterator[str]:
    """Definitions, clips and an editor's own elements are passed over."""
    tag = _tag(element) if depth else "g"
    if tag not in (*_GEOMETRY, *_GROUPS, *_NOT_DRAWN):
        return
    own = _properties(element, rules)
    if own.get("display") == "none":
        return
    if tag in _NOT_DRAWN:
        raise InputError(f"<{tag}> cannot be drawn: use paths, rectangles and circles")
    if depth > _DEEPEST:
        raise InputError(f"its groups lie more than {_DEEPEST} deep")
    opacities = (min(_number("opacity", each.get("opacity", "1")), 1) for each in (inherited, own))
    style = {key: value for key, value in own.items() if key in _WORDS or key in _MEASURES}
    style = inherited | style | {"opacity": f"{max(math.prod(opacities), 0):f}"}
    matrix = _transformed(outer, element.get("transform", ""))
    if tag in _GEOMETRY:
        yield _shape(element, matrix, style)
    for child in element if tag in _GROUPS else ():
        yield from _shapes(child, matrix, style, rules, depth + 1)


def _class_rules(sheet: str) -> dict[str, str]:
    """The declarations for each selector. Some editors export every colour as a class."""
    rules: dict[str, list[str]] = {}
    for selectors, _, body in (rule.partition("{") for rule in sheet.split("}")):
        for selector in selectors.split(",")[:MOST_SHAPES]:
            rules.setdefault(selector.strip(), []).append(body[:500])
    return {selector: ";".join(bodies[-4:]) for selector, bodies in rules.items()}


def _properties(element: Element, rules: dict[str, str]) -> dict[str, str]:
    classes = (rules.get(f".{name}", "") for name in element.get("class", "").split()[:4])
    written = ";".join((*classes, element.get("style", ""))).split(";")
    pairs = (*element.attrib.items(), *(each.partition(":")[::2] for each in written))
    return {key.strip(): value.strip() for key, value in pairs if value.strip() != "inherit"}


def _shape(element: Element, matrix: _Matrix, style: dict[str, str]) -> str:
    scale, written = float(np.abs(matrix[:2, :2]).max()), {}
    for key in filter(element.get, _GEOMETRY[_tag(element)]):
        text = element.attrib[key]
        written[key] = " ".join(text.replace("px", "").split())
        bare = re.sub("[MLHVCSQTAZmlhvcsqtaz]", " ", written[key]) if key == "d" else written[key]
        if max(map(abs, _numbers(key, bare)), default=0) * scale > _FURTHEST:
            raise InputError(f"{key}: it reaches too far outside the canvas")
    for key, text in style.items():
        if key in _WORDS and not re.fullmatch(_WORDS[key], text):
            advice = "use a flat colour, such as #379e98" if _WORDS[key] == _COLOUR else ""
            raise InputError(f"{key}: {text[:40]!r} cannot be drawn: {advice or 'leave it out'}")
        written[key] = text if key in _WORDS else f"{max(_number(key, text), 0):f}"
    if float(written.get("stroke-width", 1)) * scale > _WIDEST_STROKE:
        raise InputError(f"stroke-width: it is wider than {_WIDEST_STROKE // _UNITS} tiles")
    written["transform"] = f"matrix({' '.join(f'{entry:f}' for entry in matrix[:2].T.flat)})"
    attributes = " ".join(f'{key}="{text}"' for key, text in written.items())
    return f"<{_tag(element)} {attributes}/>"


def _transformed(matrix: _Matrix, text: str) -> _Matrix:
    for name, _, listed in (each.partition("(") for each in text.split(")")):
        match name.strip(" ,\t\n"), _numbers("transform", listed):
            case "", []:
                pass
            case "matrix", [a, b, c, d, x, y]:
                matrix = matrix @ _matrix(a, b, c, d, x, y)
            case "translate", [x, *ys]:
                matrix = matrix @ _matrix(1, 0, 0, 1, x, sum(ys))
            case "scale", [x, *ys]:
                matrix = matrix @ _matrix(x, 0, 0, (x, *ys)[-1], 0, 0)
            case "rotate", [degrees, *centre]:
                x, y, *_ = *centre, 0, 0
                cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
                turn = _matrix(cos, sin, -sin, cos, x, y) @ _matrix(1, 0, 0, 1, -x, -y)
                matrix = matrix @ turn
            case "skewX", [degrees]:
                matrix = matrix @ _matrix(1, 0, math.tan(math.radians(degrees)), 1, 0, 0)
            case "skewY", [degrees]:
                matrix = matrix @ _matrix(1, math.tan(math.radians(degrees)), 0, 1, 0, 0)
            case _:
                raise InputError(f"transform: {text[:40]!r} is not one that SVG has")
        if np.abs(matrix).max() > _FURTHEST:
            raise InputError("transform: it reaches too far outside the canvas")
    return matrix


def _matrix(a: float, b: float, c: float, d: float, x: float, y: float) -> _Matrix:
    return np.array([(a, c, x), (b, d, y), (0, 0, 1)], float)


def _numbers(key: str, text: str) -> list[float]:
    numbers = [float(each) for each in re.findall(_NUMBER, text)]
    if re.sub(_NUMBER, "", text).strip(" ,\t\r\n"):
        raise InputError(f"{key}: {text.strip()[:40]!r} is not plain numbers")
    if max(map(abs, numbers), default=0) > _FURTHEST:
        raise InputError(f"{key}: it has a number past {_FURTHEST:,}")
    return numbers


def _number(key: str, text: str) -> float:
    if len(numbers := _numbers(key, text.removesuffix("px"))) != 1:
        raise InputError(f"{key}: {text[:40]!r} is not one number")
    return numbers[0]
