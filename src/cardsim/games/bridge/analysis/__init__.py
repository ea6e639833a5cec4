"""What a condition or a question needs to know of each seat, and the quicker ways to deal that follow from it."""
