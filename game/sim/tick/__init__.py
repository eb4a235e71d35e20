"""The live arrays, and the kernels that advance them through time."""
