"""The statistics screen: what is delivered, what is made and used, and what has stalled."""
