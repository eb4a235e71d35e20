from game.catalog.kinds import use_packs
from game.planning.toolset import SHELVES
from game.ui.input.hints import EVERY_KEY
from game.ui.input.keys import Action


def test_the_list_of_keys_names_every_shelf():
    use_packs(())
    (words,) = (hint.does for hint in EVERY_KEY["BUILDING"] if hint.keys == (Action.SHELF,))
    assert words.lower().split(", ") == [name.lower() for name in SHELVES]
