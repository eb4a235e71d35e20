"""Finds the clusters that repeat themselves, lets them rest, and wakes them."""
