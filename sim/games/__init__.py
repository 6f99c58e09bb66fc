"""One folder for each built-in game."""
