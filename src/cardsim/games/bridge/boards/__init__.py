"""Print deals as boards."""
