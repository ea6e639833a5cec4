"""What the user typed: decoding files, text that knows its place, typed values, and warnings about them."""
