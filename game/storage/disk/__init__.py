"""Where files live, and how one is written or replaced without losing anything."""
