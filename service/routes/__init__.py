"""The HTTP routes beside the conversation."""
