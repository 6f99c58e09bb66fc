"""The contract that every game keeps, and the guards round a user's."""
