"""Where bridge deals come from.

- `sources` adds deals to a graph: random ones, or those of Debian's `dealer`.
- `file_deals` adds those of a file, and `library_windows` reads a library's while the program runs.
- `predeal` reads the cards and lengths that are fixed beforehand, and `predealt_lengths` deals around the lengths.
- `script_deals` joins a source and a script into a `Dealing`.
"""
