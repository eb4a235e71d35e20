"""Draws a draw list and the interface's strokes with OpenGL 3.3.

Some platforms have no moderngl, so the rest of the game imports only `opening` and `batches`.
"""
