"""Draw hands from several ranges at once."""
