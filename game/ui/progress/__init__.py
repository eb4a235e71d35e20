"""The campaign as a whole: its roadmap, research, orders and achievements, its acts and its end."""
