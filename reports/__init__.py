"""Results in; terminal tables, figures and pages out. Plays no games."""
