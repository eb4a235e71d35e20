"""What trains and stations hold, and how fast trains run."""

WAGON_SHAPES = 200
WAGON_LITRES = 2000
"""A wagon holds either, or a mixture in proportion."""
STATION_WAGONS = 8
"""A station holds as much as this many wagons."""
