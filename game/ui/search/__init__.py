"""The search for the nearest fields and seams of a kind."""
