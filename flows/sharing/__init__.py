"""Read-only links: who may open one, and the fixed copy that it shows."""
