"""Self-play, the fit and the trial of each candidate."""
