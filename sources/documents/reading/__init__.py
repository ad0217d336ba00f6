"""Turns a document into passages. All of it runs in a worker, since a file may be made to exhaust it."""
