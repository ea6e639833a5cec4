"""Where bridge deals come from.

- `sources` adds deals to a graph: random ones, those of Debian's `dealer`, or those of a file.
- `predeal` reads the cards and lengths that are fixed beforehand, and `predealt_lengths` deals around the lengths.
- `script_deals` joins a source and a script into a `Dealing`.
"""
