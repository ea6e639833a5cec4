"""A results folder: its tables, its kept deals, and the stored work from which they are made."""
