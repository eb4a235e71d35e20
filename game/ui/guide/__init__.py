"""The guide, with its demonstrations."""
