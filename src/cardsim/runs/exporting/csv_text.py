"""Write rows as CSV in which a spreadsheet will not take any text for a formula, a date or a different number.

Quoting a cell does not prevent that, so such text gets an apostrophe in front. Arrow runs the regular expressions
here, so they are in RE2's syntax.
"""

import codecs
from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

_SHEET_DIGITS = 15
_BLANKS = r"[\pZ\pC]*"
_SIGN = r"[-+=@\x{FF0D}\x{FF0B}\x{FF1D}\x{FF20}]"
"""The characters that start a formula. Excel in East Asia takes the full-width forms too."""
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
_MISREAD = "|".join(
    [
        rf"^{_BLANKS}{_SIGN}",
        r"^[\t\r\n']",  # a leading apostrophe is doubled, so that a reader can always drop the first
        r"^ *(\d+ )?\d+( ?[-/:] ?[\d.]+)+ *$",  # 1/2, 1-10, 22:0.5
        r"^ *(\d[\d,]*\.?\d*|\.\d+|\d+\.\d+\.\d+)(e[-+]?\d+)? *$",  # 0445, 1e5, 22,33, 1.2.3
        rf"^ *(\d+[-/ ]?{_MONTH}([-/ ]?\d+)?|{_MONTH}[-/ ]?\d+) *$",
    ]
)
"""Text that a spreadsheet would change."""
_PLAIN_NUMBER = r"^(0|-?[1-9]\d*|-?(0|[1-9]\d*)\.\d*[1-9])$"
"""Text that a spreadsheet shows unchanged as a number, if it is short enough."""
_INNER_FORMULA = rf'([;\t\r\n])([\pZ"]*{_SIGN})'
"""A spreadsheet that splits lines at semicolons or tabs ignores our quotes, and would find a formula here."""


def heading(names: Sequence[str]) -> bytes:
    """The line of column names, after the byte-order mark that tells Excel that the file is UTF-8."""
    cells = _text_cells(pa.array(names, pa.string())).to_pylist()
    return codecs.BOM_UTF8 + f"{','.join(cells)}\r\n".encode()


def lines(rows: pa.RecordBatch) -> bytes:
    """A line for each row. A null is an empty cell."""
    cells = [_cells(column).fill_null("") for column in rows.columns]
    ended = pc.binary_join_element_wise(pc.binary_join_element_wise(*cells, ","), "\r\n", "")
    text: bytes = pc.binary_join(pa.ListArray.from_arrays([0, len(ended)], ended), "")[0].as_buffer().to_pybytes()
    return text


def long_numbers(rows: pa.RecordBatch) -> list[str]:
    """The columns with integers so long that a spreadsheet rounds them. They are not made text, which sums ignore."""
    return [
        name
        for name, column in zip(rows.schema.names, rows.columns, strict=True)
        if pa.types.is_integer(column.type)
        and any(abs(end or 0) >= 10**_SHEET_DIGITS for end in pc.min_max(column).as_py().values())
    ]


def _cells(column: pa.Array) -> pa.Array:
    if pa.types.is_floating(column.type):
        return pc.if_else(pc.is_finite(column), column, None).cast(pa.string())
    if pa.types.is_integer(column.type):
        return column.cast(pa.string())
    return _text_cells(column.cast(pa.string()))


def _text_cells(texts: pa.Array) -> pa.Array:
    """Add apostrophes where a spreadsheet would misread the text, and then quotes where CSV needs them."""
    if not pc.any(pc.match_substring_regex(texts, rf'(?i){_MISREAD}|[",;\t\r\n]')).as_py():
        return texts
    short = pc.less_equal(pc.binary_length(texts), _SHEET_DIGITS)
    plain = pc.and_(pc.match_substring_regex(texts, _PLAIN_NUMBER), short)
    misread = pc.and_not(pc.match_substring_regex(texts, f"(?i){_MISREAD}"), plain)
    texts = pc.if_else(misread, pc.binary_join_element_wise("'", texts, ""), texts)
    texts = pc.replace_substring_regex(texts, _INNER_FORMULA, r"\1'\2")
    quoted = pc.binary_join_element_wise('"', pc.replace_substring(texts, '"', '""'), '"', "")
    return pc.if_else(pc.match_substring_regex(texts, r'[",;\t\r\n]'), quoted, texts)
