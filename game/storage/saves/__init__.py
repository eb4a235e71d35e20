"""Saves, their earlier versions, and recordings."""
