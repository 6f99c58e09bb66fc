"""What kernels are written in: records, the kernel mark and random streams."""
