"""A world that has failed is saved with all that the player has earned."""

from game.campaign.games import new_game, resume
from game.storage.saves import rescue
from game.storage.saves.read_write import Save, read_save
from game.world.upgrades import Upgrades


def test_a_rescue_of_the_buildings_alone_keeps_what_research_has_improved(tmp_path, monkeypatch):
    def failing():
        raise RuntimeError("the engine is unsound")

    simulation, upgrades = new_game(7, threads=1), Upgrades(4, 2, 48, 4)
    simulation.upgrade(upgrades)
    monkeypatch.setattr(simulation, "state", failing)
    monkeypatch.setattr(rescue, "new_save_path", lambda name: tmp_path / name)
    path, is_whole = rescue.rescue(simulation, "Mill", Save, None)
    assert not is_whole
    assert resume(read_save(path).state, 1).world.upgrades == upgrades
