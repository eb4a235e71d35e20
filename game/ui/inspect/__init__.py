"""What explains a factory: cards, signs on the map, trials and graphs."""
