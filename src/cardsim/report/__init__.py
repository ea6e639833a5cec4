"""Reports for people, made from the tables alone."""
