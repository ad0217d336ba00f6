"""Offers a turn the sources and documents that its user may read."""
