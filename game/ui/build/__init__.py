"""Building, selecting and pasting with the mouse."""
