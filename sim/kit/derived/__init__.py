"""The members of `Game` that follow from a kit game's declarations."""
