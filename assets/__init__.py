"""Art and theme."""
