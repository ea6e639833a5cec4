"""Draw one playing card, at any point of turning over."""

import math
import tkinter as tk
from typing import NamedTuple

from cardsim.gui.theme import BACK, BACK_LIGHT, INK, PAPER, RED, rounded, type_of

ASPECT = 1.42
SUITS = "♠♥♣♦"
_SHADOW = "#0c422c"
_LEAST_PIPPED_WIDTH = 56
"""A narrower card shows one large number, which is easier to read."""
_CORNERS = [(x, y) for x in (-1, 1) for y in (-1, 1)]
_SIX = [*_CORNERS, (-1, 0), (1, 0)]
_EIGHT = [*_CORNERS, *((x, y / 3) for x, y in _CORNERS)]
_PIPS: dict[int, list[tuple[float, float]]] = {
    1: [(0, 0)],
    2: [(0, -1), (0, 1)],
    3: [(0, -1), (0, 0), (0, 1)],
    4: [*_CORNERS],
    5: [*_CORNERS, (0, 0)],
    6: [*_SIX],
    7: [*_SIX, (0, -0.5)],
    8: [*_SIX, (0, -0.5), (0, 0.5)],
    9: [*_EIGHT, (0, 0)],
    10: [*_EIGHT, (0, -2 / 3), (0, 2 / 3)],
}


class Face(NamedTuple):
    """What a card shows. The suit is only for looks."""

    value: int
    suit: str


class Spot(NamedTuple):
    """Where a card lies: its centre and its width."""

    x: float
    y: float
    width: float


def draw_card(canvas: tk.Canvas, spot: Spot, face: Face, turned: float, tag: str) -> None:
    """`turned` runs from 0, face down, to 1, face up."""
    squeeze, lift = abs(math.cos(turned * math.pi)), math.sin(turned * math.pi) * spot.width * 0.12
    width, height, radius = max(spot.width * squeeze, 2), spot.width * ASPECT, spot.width * 0.09
    canvas.create_polygon(rounded(spot.x + 3, spot.y + 4, width, height, radius), fill=_SHADOW, tags=tag)
    spot = spot._replace(y=spot.y - lift)
    canvas.create_polygon(rounded(spot.x, spot.y, width, height, radius), fill=PAPER, outline="#c9c4b2", tags=tag)
    if turned < 0.5:
        _draw_back(canvas, spot, squeeze, tag)
    elif squeeze > 0.55:  # Tk cannot squeeze text, so it waits until there is room
        _draw_face(canvas, spot, face, squeeze, tag)


def _draw_back(canvas: tk.Canvas, spot: Spot, squeeze: float, tag: str) -> None:
    width, height = spot.width * 0.87 * squeeze, spot.width * (ASPECT - 0.13)
    canvas.create_polygon(rounded(spot.x, spot.y, width, height, spot.width * 0.05), fill=BACK, tags=(tag, "back"))
    columns, rows = (5, 7) if spot.width >= _LEAST_PIPPED_WIDTH else (2, 3)
    across, down = width * 0.44 / columns, height * 0.46 / rows
    for column in range(columns):
        for row in range(rows):
            x, y = spot.x + (2 * column + 1 - columns) * across, spot.y + (2 * row + 1 - rows) * down
            diamond = [x - across, y, x, y - down, x + across, y, x, y + down]
            canvas.create_polygon(diamond, fill="#3b63ad" if (row + column) % 2 else "", outline=BACK_LIGHT, tags=tag)
    across, down = width * 0.24, spot.width * 0.21
    ring = (spot.x - across, spot.y - down, spot.x + across, spot.y + down)
    canvas.create_oval(ring, fill=BACK, outline=PAPER, width=2, tags=tag)
    if squeeze > 0.55:
        canvas.create_text(spot.x, spot.y, text="?", font=type_of(spot.width * 0.26, bold=True), fill=PAPER, tags=tag)


def _draw_face(canvas: tk.Canvas, spot: Spot, face: Face, squeeze: float, tag: str) -> None:
    """Nothing is upside down, as half of a printed card is: that would invite the eye to read a 6 as a 9."""
    colour, number = RED if face.suit in "♥♦" else INK, str(face.value)

    def write(x: float, y: float, text: str, size: float) -> None:
        canvas.create_text(
            spot.x + x * spot.width * squeeze,
            spot.y + y * spot.width,
            text=text,
            font=type_of(size * spot.width, bold=text == number),
            fill=colour,
            tags=tag,
        )

    def write_number(x: float, y: float, size: float) -> None:
        """A 6 and a 9 are underlined, since each is the other upside down."""
        write(x, y, number, size)
        if face.value in (6, 9):
            left, right = (spot.x + (x * squeeze + side * size * 0.3) * spot.width for side in (-1, 1))
            level, thickness = spot.y + (y + size * 0.48) * spot.width, max(2, round(size * spot.width * 0.09))
            canvas.create_line(left, level, right, level, width=thickness, fill=colour, tags=(tag, "underline"))

    roomy = spot.width >= _LEAST_PIPPED_WIDTH
    for side in (-1, 1):
        if roomy and len(number) <= 3:
            inset = 0.36 - 0.045 * (len(number) - 1)
            write_number(side * inset, side * 0.55 - 0.015, 0.26 - 0.03 * len(number))
            write(side * 0.37, side * 0.35, face.suit, 0.14)
        else:
            write(side * 0.32, side * 0.52, face.suit, 0.24)
    if roomy and face.value in _PIPS:
        for x, y in _PIPS[face.value]:
            size = 0.6 if face.value == 1 else 0.25 if face.value < 8 else 0.21
            write(x * 0.18, y * 0.34, face.suit, size)
    else:
        write_number(0, 0, min(0.62, 1.15 / len(number)) * squeeze)
