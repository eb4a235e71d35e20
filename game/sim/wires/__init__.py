"""Circuits of wires and gates, and the channels between them."""
