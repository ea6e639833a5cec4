"""Draw one playing card, at any point of turning over."""

import math
import tkinter as tk
from typing import NamedTuple

from cardsim.gui.theme import BACK, BACK_LIGHT, INK, PAPER, RED, font_of, rounded_rectangle

ASPECT = 1.42
"""A card's height divided by its width."""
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
"""For each value, where its suit symbols go. The coordinates run from -1 to 1 across the middle of the card."""


class CardFace(NamedTuple):
    """What a card shows. The suit is only decoration."""

    value: int
    suit: str


class CardPosition(NamedTuple):
    """Where a card lies: its centre and its width."""

    x: float
    y: float
    width: float


def draw_card(canvas: tk.Canvas, position: CardPosition, face: CardFace, turned: float, tag: str) -> None:
    """Draw a card. `turned` runs from 0 for face down to 1 for face up."""
    squeeze, lift = abs(math.cos(turned * math.pi)), math.sin(turned * math.pi) * position.width * 0.12
    width, height, radius = max(position.width * squeeze, 2), position.width * ASPECT, position.width * 0.09
    canvas.create_polygon(
        rounded_rectangle(position.x + 3, position.y + 4, width, height, radius), fill=_SHADOW, tags=tag
    )
    position = position._replace(y=position.y - lift)
    canvas.create_polygon(
        rounded_rectangle(position.x, position.y, width, height, radius), fill=PAPER, outline="#c9c4b2", tags=tag
    )
    if turned < 0.5:
        _draw_back(canvas, position, squeeze, tag)
    elif squeeze > 0.55:  # Tk cannot squeeze text, so it waits until there is room
        _draw_face(canvas, position, face, squeeze, tag)


def _draw_back(canvas: tk.Canvas, position: CardPosition, squeeze: float, tag: str) -> None:
    width, height = position.width * 0.87 * squeeze, position.width * (ASPECT - 0.13)
    canvas.create_polygon(
        rounded_rectangle(position.x, position.y, width, height, position.width * 0.05), fill=BACK, tags=tag
    )
    columns, rows = (5, 7) if position.width >= _LEAST_PIPPED_WIDTH else (2, 3)
    across, down = width * 0.44 / columns, height * 0.46 / rows
    for column in range(columns):
        for row in range(rows):
            x, y = position.x + (2 * column + 1 - columns) * across, position.y + (2 * row + 1 - rows) * down
            diamond = [x - across, y, x, y - down, x + across, y, x, y + down]
            canvas.create_polygon(diamond, fill="#3b63ad" if (row + column) % 2 else "", outline=BACK_LIGHT, tags=tag)
    across, down = width * 0.24, position.width * 0.21
    ring = (position.x - across, position.y - down, position.x + across, position.y + down)
    canvas.create_oval(ring, fill=BACK, outline=PAPER, width=2, tags=tag)
    if squeeze > 0.55:
        canvas.create_text(
            position.x, position.y, text="?", font=font_of(position.width * 0.26, bold=True), fill=PAPER, tags=tag
        )


def _draw_face(canvas: tk.Canvas, position: CardPosition, face: CardFace, squeeze: float, tag: str) -> None:
    """Draw the front of a card. Unlike on a printed card, nothing is upside down, so that a 6 is never read as a 9."""
    colour, number = RED if face.suit in "♥♦" else INK, str(face.value)

    def write(x: float, y: float, text: str, size: float) -> None:
        canvas.create_text(
            position.x + x * position.width * squeeze,
            position.y + y * position.width,
            text=text,
            font=font_of(size * position.width, bold=text == number),
            fill=colour,
            tags=tag,
        )

    def write_number(x: float, y: float, size: float) -> None:
        """A 6 and a 9 are underlined, since each is the other upside down."""
        write(x, y, number, size)
        if face.value in (6, 9):
            left, right = (position.x + (x * squeeze + side * size * 0.3) * position.width for side in (-1, 1))
            level, thickness = (
                position.y + (y + size * 0.48) * position.width,
                max(2, round(size * position.width * 0.09)),
            )
            canvas.create_line(left, level, right, level, width=thickness, fill=colour, tags=(tag, "underline"))

    roomy = position.width >= _LEAST_PIPPED_WIDTH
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
