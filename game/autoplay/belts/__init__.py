"""Builds goals a belt at a time, on the fields around the vortex."""
