"""What fills a block, as ribbons and nodes: trunks, their cargo, and modules' plates."""
