"""What cards are worth, alone and in pairs, and what they should cost."""
