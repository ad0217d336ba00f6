"""Documents that an answer can cite: reading them, searching them, and offering them to a turn."""
