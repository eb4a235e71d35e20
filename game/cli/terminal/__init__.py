"""What commands take from the terminal and give to it: options, progress and reports."""
