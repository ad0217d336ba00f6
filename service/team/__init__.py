"""What an operator makes of Touchable in `touchable.toml`."""
