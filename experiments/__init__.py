"""What to play and where: runs, storage, threads and cluster, and the studies built on runs."""
