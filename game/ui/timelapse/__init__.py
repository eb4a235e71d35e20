"""The time-lapse: a screen that builds a factory again, from one kept moment to the next."""
