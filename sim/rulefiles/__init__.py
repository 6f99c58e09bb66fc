"""Rule sets to and from a designer's files."""
