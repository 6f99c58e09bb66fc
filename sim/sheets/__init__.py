"""Spreadsheets as people keep them: cells with their places, and the table among the clutter. Knows no game."""
