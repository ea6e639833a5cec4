"""Dealer scripts.

- `statements` reads a whole script, after `parameters` has replaced `$0` to `$9`. `includes` finds its other files.
- `expressions` reads its expressions, numbers and words, and `actions` its `action` lists.
- `output` prints a run's deals as they come, and `summaries` formats the averages and histograms at its end.
- `hand_types` reads what a script says about levelling, and `levelled_copy` writes a script that levels itself.
"""
