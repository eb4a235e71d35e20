"""Works out what will come out of a belt, pipe or trunk, from what is built and not what flows."""
