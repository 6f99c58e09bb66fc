"""The rules in motion, as kernels."""
