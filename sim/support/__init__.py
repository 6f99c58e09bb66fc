"""Messages, safe reading and writing, and Ctrl-C."""
