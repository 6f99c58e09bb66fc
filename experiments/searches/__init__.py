"""Searches over parameters and rule values."""
