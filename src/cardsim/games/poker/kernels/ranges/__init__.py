"""The kernels that work with ranges. `declarations` has their contracts, and the code is in:

- `combos`: draw from ranges of two cards that clash little.
- `hands`: draw from any ranges.
- `lookup`: find whether a hand lies in a range.
"""
