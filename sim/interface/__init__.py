"""What a game and a strategy declare."""
