"""An open factory: how it is opened, and how its simulation is asked and edited."""
