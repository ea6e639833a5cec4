"""Read cards, hands and players as users write them."""
