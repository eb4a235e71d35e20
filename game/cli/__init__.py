"""The commands of `shapemill`, one to a file or folder. The other rooms hold what they share."""
