"""What lies on the table: piles of cards, dice, tracks, spaces and seats, and who knows what of them."""
