"""The component kit: a game declares its parts and moves, and the rest of the game interface follows."""
