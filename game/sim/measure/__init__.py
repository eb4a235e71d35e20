"""Runs a factory to find its lasting rates."""
