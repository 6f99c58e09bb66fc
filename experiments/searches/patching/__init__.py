"""The search for a small patch that holds at every table."""
