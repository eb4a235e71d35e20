"""Files: saves and shapez 2 blueprint strings."""
