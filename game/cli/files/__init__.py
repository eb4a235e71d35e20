"""Writes the files that commands make, without losing what was there before."""
