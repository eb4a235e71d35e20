"""The panels that are always on the playing screen, the camera's keys and what is heard."""
