"""The learned player's kernels. They know a state only as bytes, so they are compiled once for all games."""
