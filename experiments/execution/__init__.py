"""Chunks of work on threads or Dask, in order."""
