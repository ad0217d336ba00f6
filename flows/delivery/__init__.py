"""Shapes an answer for whatever the client says that it can draw."""
