"""What an edit does to lanes, segments and the update graph."""
