"""The double-dummy solver, which is the DDS library that endplay ships.

- `dds` calls the library, and asks it no more than a question needs. It is also the program of a solver process.
- `processes` starts those processes, and lends one to each thread that solves.
- `tricks` answers questions about a deal, from what is known already where it can. `keys` names those questions.
- `par` finds the par contract of a table of tricks.
"""
