"""What the features of the playing screen share: their life cycle, context and notices."""
