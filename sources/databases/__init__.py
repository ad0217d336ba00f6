"""Runs a query where its data is. All of this runs in a worker."""
