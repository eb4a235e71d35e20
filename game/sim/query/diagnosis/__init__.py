"""Explains one building: how fast it runs, what it holds, and where its trouble begins."""
