"""The compiled core: records, random streams, the game interface, the play loop and rule sets."""

__version__ = "1.0.0"
