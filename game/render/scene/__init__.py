"""Turns a snapshot and the terrain into a draw list."""
