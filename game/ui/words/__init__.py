"""How figures, goals, signals and trains are put into words."""
