"""Bridge's kernels. `declarations` has their contracts, and the other modules their code.

- `dealing`, `classic` and `direct` make deals, and `listing` goes through the classes of an enumeration.
- `counting` and `solver` compute the functions of a deal.
- `printing` writes boards as text.
"""
