"""The arithmetic card game: combine cards into a target, and knock."""
