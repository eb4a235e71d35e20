"""Shapemill. Its public surface is the command line; every module here is internal."""
