"""From the text of an expression to its syntax tree.

`scanner` cuts the text into tokens, `tokens` reads them one by one, and `syntax` has the tree and the parser.
"""
