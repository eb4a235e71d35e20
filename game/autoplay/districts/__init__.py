"""Lays out whole lines by blocks: modules, trunks, drills and railways, from a goal's recipe."""
