"""Logs of real games: read from files, settled into outcomes, and set beside the panel."""
