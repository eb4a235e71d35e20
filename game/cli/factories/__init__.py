"""Opens, builds and runs the factories that commands work on."""
