import gc
import weakref


def test_a_world_is_freed_once_its_game_has_been_left(player):
    player.until(player.app.engine.is_ready)
    gc.disable()
    try:
        world = weakref.ref(player.start().ask(lambda simulation: simulation.world))
        player.start().finish_jobs()
    finally:
        gc.enable()
    assert world() is None
