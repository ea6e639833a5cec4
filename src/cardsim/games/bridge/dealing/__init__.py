"""Where bridge deals come from: a shuffle, a predeal or a file."""
