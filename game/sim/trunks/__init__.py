"""Trunks and mains: runs of twelve lanes, their junctions, and the docks that join ports."""
