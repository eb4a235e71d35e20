"""What stands where: terrain, the building grid, layouts and commands."""
