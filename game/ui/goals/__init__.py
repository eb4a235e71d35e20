"""The campaign as the player sees it: goals, hints, lessons and fanfares."""
