"""Prebuilt, tested specs. A model writes only a template's name and the person's values."""
