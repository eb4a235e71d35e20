"""The window, its loop and its sound, and what happens when the game is ended from outside."""
