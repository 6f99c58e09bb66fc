"""The studies: each plays many runs to answer one of a designer's questions."""
