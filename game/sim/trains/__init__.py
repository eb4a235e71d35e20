"""Railways: routes, trains, and what they and their stations hold."""
