"""One module for each subcommand of `touchable`, each with a click `command`."""
