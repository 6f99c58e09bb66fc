"""What the compiler adds to, or refuses in, code that runs on a user's game."""
