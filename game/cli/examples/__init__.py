"""The example factories that ship with the game."""
