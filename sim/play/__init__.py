"""Playing games, compiled or stepped through as Python."""
