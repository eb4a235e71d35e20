"""The coach's advice. It follows from what stands on the map, in whatever order that was built, so
it has no script to fall out of step with."""
