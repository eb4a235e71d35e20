"""Reads the live arrays: for a view, for one building, or for a whole factory."""
