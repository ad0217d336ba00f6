"""The steps of one turn, which the Flow calls in order."""
