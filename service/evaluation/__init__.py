"""Measures how often the configured models give the right answer."""
