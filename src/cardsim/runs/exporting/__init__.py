"""`cardsim export`: a folder's tables as CSV files, and its kept bridge deals as boards."""

from cardsim.runs.exporting.boards import export_boards
from cardsim.runs.exporting.spreadsheets import Spreadsheets

__all__ = ["Spreadsheets", "export_boards"]
