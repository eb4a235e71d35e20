"""Everything that is heard, all of it synthesised: cues, music, the factory's hum and trains."""
