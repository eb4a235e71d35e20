"""Players' packs on disk: reading one, listing those installed, and writing a first one."""
