"""Plays the campaign on real terrain, through the commands that a player has."""
