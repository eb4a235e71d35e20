"""The dialogs outside play: new game, load, settings and the pause menu."""
