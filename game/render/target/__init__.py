"""What the back ends have in common: their interface, the window and the overdraw cache."""
