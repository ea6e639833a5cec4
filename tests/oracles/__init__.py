"""Plain, slow second implementations. They import nothing from cardsim."""
