"""Works out what a drag or a paste should build. It needs no window."""
