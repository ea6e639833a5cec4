"""Measure cardsim through its public path, beside its peers in the same run. See docs/speed.md."""
