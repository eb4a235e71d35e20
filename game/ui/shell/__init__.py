"""The window and its loop, and what happens when the game is ended from outside."""
