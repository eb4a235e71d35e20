"""What each key means, how that is told to the player, and the keys that they have chosen."""
