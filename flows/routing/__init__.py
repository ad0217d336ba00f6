"""Picks the form that an answer leads with."""
