"""Example factories."""
