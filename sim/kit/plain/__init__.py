"""Single helpers that cost nothing at run time, for a game that keeps its own records and moves."""
