"""Goals, unlocks and statistics."""
