"""Quick answers for a program that a person is waiting at, such as the studio."""
