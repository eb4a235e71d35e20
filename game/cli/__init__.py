"""The command line, its built-in scenes and its benchmarks."""
