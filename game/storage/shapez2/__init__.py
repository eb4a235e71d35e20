"""Imports and exports shapez 2 blueprints."""
