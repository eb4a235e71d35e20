"""The panels that are always on the playing screen, and the notices."""
