"""What each key means, and the keys that the player has chosen."""
