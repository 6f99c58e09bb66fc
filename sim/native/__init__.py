"""From kernels to machine code: compile, cache, load and call."""
