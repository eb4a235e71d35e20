"""Turns snapshots into pixels."""
