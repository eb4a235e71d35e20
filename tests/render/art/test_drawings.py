import numpy as np
import pytest

from game.catalog.drawings import drawing_of
from game.catalog.kinds import OWN_PACK, use_packs
from game.catalog.room import MOST_SPRITES, sprites_of
from game.errors import InputError
from game.render.art.atlas import SLOT_SPRITES, SLOTS
from game.render.art.pictures import load_svg, pixels_of
from game.render.art.poses import POSES
from game.render.art.sprites import all_sprites
from game.render.scene.draw_list import NODE
from tests.packs import svg, works

SQUARE = '<rect x="32" y="32" width="64" height="64" fill="#ff0000"/>'
EXPORTS = {
    "millimetres, layers and an editor's own elements": """<?xml version="1.0" encoding="UTF-8"?>
        <svg width="33.8mm" height="33.8mm" viewBox="0 0 32 32" xmlns="http://www.w3.org/2000/svg"
          xmlns:e="urn:editor"><e:view e:zoom="2"/><defs><linearGradient id="unused"/></defs>
        <g e:label="Layer 1" transform="translate(-100,-50)">
        <rect style="fill:#ff0000;stroke:none;stroke-width:0.26px;stroke-dasharray:none"
          x="108" y="58" width="16" height="16"/></g>
        <g style="display:none"><text>A note</text></g></svg>""",
    "a doctype and classes": """<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd">
        <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 128 128">
        <style type="text/css">.st0,.st1{fill:#FF0000;}</style>
        <path class="st1" d="M32,32h64v64
        H32z"/></svg>""",
    "a clip round it all": """<svg width="128px" height="128px" fill="none">
        <g clip-path="url(#c)"><rect width="64" height="64" fill="red"
          transform="rotate(90 64 64) translate(32 32)"/></g>
        <defs><clipPath id="c"><rect width="128" height="128"/></clipPath></defs></svg>""",
}


def drawn(data, tiles=(1, 1)):
    return pixels_of(load_svg(data, (128 * tiles[0], 128 * tiles[1])))


@pytest.mark.parametrize("export", EXPORTS)
def test_what_editors_export_draws_the_same(export):
    assert (drawn(drawing_of(EXPORTS[export].encode(), (1, 1)).svg) == drawn(svg(SQUARE))).all()


def test_the_games_own_machines_can_be_copied_into_a_pack():
    for kind in (kind for kind in OWN_PACK.kinds if kind.operations):
        for path in (p for p in OWN_PACK.files if p.startswith(f"art/{kind.name}.")):
            data = OWN_PACK.files[path]
            ours, theirs = drawn(data, kind.span), drawn(drawing_of(data, kind.span).svg, kind.span)
            assert np.mean(ours != theirs) < 0.002, path


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\x89PNG", "it is not SVG"),
        (b"<html/>", "it is not SVG"),
        (b'<?xml version="1.0" encoding="nothing"?><svg/>', "it is not SVG"),
        (b"<svg/>", "viewBox: it needs one"),
        (b'<!DOCTYPE svg [<!ENTITY a "aa">]><svg/>', "it declares entities"),
        ('<!DOCTYPE svg [<!ENTITY a "aa">]><svg/>'.encode("utf-16"), "it declares entities"),
        (svg('<image href="photo.png"/>'), "<image> cannot be drawn"),
        (svg('<use href="#a"/>'), "<use> cannot be drawn"),
        (svg("<text>A</text>"), "<text> cannot be drawn"),
        (svg('<rect fill="url(#glow)"/>'), "fill: .* use a flat colour"),
        (svg("<rect fill='red\" x=\"1'/>"), "fill: "),
        (svg('<path d="M0 0H9" stroke-dasharray="0.0001"/>'), "stroke-dasharray: "),
        (svg('<path d="M0 0H9" stroke-width="9000"/>'), "stroke-width: it is wider"),
        (svg('<path d="M0 0H1e30"/>'), "d: it has a number past"),
        (svg('<circle r="nan"/>'), "r: 'nan' is not plain numbers"),
        (svg('<g transform="scale(900) scale(900)"/>'), "transform: it reaches too far"),
        (svg("<g>" * 5000 + "</g>" * 5000), "more than 50 deep"),
        (svg(SQUARE * 301), "more than 300 shapes"),
        (svg(f'<path d="M{"1 " * 10_001}"/>'), "10,000 numbers"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_drawn_safely_is_refused(data, cause):
    with pytest.raises(InputError, match=cause):
        drawing_of(data, (1, 1))


def test_the_most_that_packs_may_hold_leaves_every_sprite_a_number():
    own, pack = len(all_sprites(True).recipes), works(name="scenery-works")
    assert own + MOST_SPRITES + SLOTS * SLOT_SPRITES + POSES <= np.iinfo(NODE["sprite"]).max
    scenery = len(all_sprites(True).scenery)
    use_packs([pack])
    assert 0 < len(all_sprites(True).recipes) - own <= sum(map(sprites_of, pack.kinds))
    assert len(all_sprites(True).scenery) == scenery
