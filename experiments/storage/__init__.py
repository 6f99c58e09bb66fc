"""Stored runs and studies."""
