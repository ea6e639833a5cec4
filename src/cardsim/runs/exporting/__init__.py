"""The work of `cardsim export`.

`spreadsheets` writes a folder's tables as CSV files, with the escaping in `csv_text`. `boards` prints its kept bridge
deals as PBN, LIN, hand sheets or hand records, with tricks from `solving` and an answer key from `answers`.
"""

from cardsim.runs.exporting.boards import export_boards
from cardsim.runs.exporting.spreadsheets import Spreadsheets

__all__ = ["Spreadsheets", "export_boards"]
