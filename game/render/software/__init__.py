"""Draws a draw list on the processor."""
