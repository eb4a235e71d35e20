from game.world.blocks import in_block
from game.world.layout import Building, Layout


def test_the_grid_is_bold_only_while_something_that_snaps_to_it_is_in_hand(player):
    builder = player.start().screen.builder

    def is_bold(act, *given):
        act(*given)
        player.frames(1)
        return player.screen.game.renderer.options.bold_grid

    assert is_bold(builder.hold, "trunk")
    assert not is_bold(builder.hold, "belt")
    assert is_bold(builder.hold_paste, Layout.of([in_block("module", 0, 0)]))
    assert not is_bold(builder.hold_paste, Layout.of([Building("belt", 0, 0)]))
    assert is_bold(builder.hold, "main-loader")
    assert is_bold(builder.hold, "port-out")
    assert not is_bold(builder.drop)
