"""Where the player looks, how tiles map to pixels, and what shows at which zoom."""
