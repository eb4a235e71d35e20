"""Makes the game into a folder that needs no Python and no compiling: `python3 start.py build`."""
