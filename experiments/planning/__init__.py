"""From options to plans."""
