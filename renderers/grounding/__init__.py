"""Compares an answer with its conversation. Compiling a spec knows nothing of that."""
