"""Rules that answer with no model."""
