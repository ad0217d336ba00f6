"""Data that a model may query, so that it never retypes a number that we hold."""
