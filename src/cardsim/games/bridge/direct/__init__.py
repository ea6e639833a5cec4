"""Direct sampling: deal only the hands that have a chance to meet a rare condition."""
