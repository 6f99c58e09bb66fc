"""From the tables to the rules record."""
