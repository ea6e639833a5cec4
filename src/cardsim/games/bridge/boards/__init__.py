"""Print deals as boards.

- `layouts` has a template for each format of text, and `printing` fills the templates in.
- `turning` turns the hands with the dealer, and `par_contracts` writes each board's par.
- `records` makes printable hand records, from the page in `templates/`.
"""
