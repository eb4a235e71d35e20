"""Schedules, routes on the map, and riding."""
