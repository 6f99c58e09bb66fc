"""Players: the generic ones, and one folder of scripts for each built-in game."""
