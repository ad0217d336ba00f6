"""A turn in which someone else's agent writes the answer."""
