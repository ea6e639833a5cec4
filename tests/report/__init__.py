"""A package, so that these tests share one browser."""
