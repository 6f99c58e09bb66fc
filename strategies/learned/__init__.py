"""Players that learn a game from its rules. `docs/learned-players.md` explains the method."""
