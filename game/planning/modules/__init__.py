"""Pasting, replacing, selecting and naming modules, and all else that lines up with blocks."""
