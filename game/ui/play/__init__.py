"""The playing screen, which puts the other rooms together."""
