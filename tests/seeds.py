"""Shares a random test's seeds between the usual run and the long one."""

import os

import pytest


def seeded(seeds):
    """Every second seed runs only with --long, unless `SHAPEMILL_SEEDS` is set."""
    later = () if "SHAPEMILL_SEEDS" in os.environ else pytest.mark.long
    cases = [pytest.param(seed, marks=later if n % 2 else ()) for n, seed in enumerate(seeds)]
    return pytest.mark.parametrize("seed", cases)
