"""The models that route and answer."""
