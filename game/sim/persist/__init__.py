"""Turns the live arrays into a state by place or a hash, and a state back into arrays."""
