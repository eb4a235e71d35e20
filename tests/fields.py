"""Finds a field for a test to build on."""

from game.planning.prospecting import fields_near


def nearest_field(terrain, product):
    return tuple(fields_near(terrain, product, 0, 0, 1)[0][:2])
