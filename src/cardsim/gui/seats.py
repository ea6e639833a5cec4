"""Draw a player's place at the table."""

import tkinter as tk
from typing import NamedTuple

from cardsim.games.arithmetic.knock.game import Player
from cardsim.gui import theme
from cardsim.gui.controller import GameController
from cardsim.gui.theme import font_of, rounded_rectangle, width_of

_MOST_DOTS = 5
"""Penalty points are drawn as dots up to this limit. With a higher limit they are written as a number."""
_PENALTY = "\u22121"


class SeatArea(NamedTuple):
    """The rectangle of a seat on the canvas: its centre and its size."""

    x: float
    y: float
    width: float
    height: float

    def contains(self, x: float, y: float) -> bool:
        """Whether a point lies inside the rectangle."""
        return abs(x - self.x) <= self.width / 2 and abs(y - self.y) <= self.height / 2


def draw_seat(canvas: tk.Canvas, area: SeatArea, controller: GameController, player: Player) -> None:
    """Draw a player's name, status, penalty points and knock key, and their place in the order of knocks."""
    game, current, unit = controller.game, controller.game.round, area.height / 72
    order = current.knocks.index(player) + 1 if current and player in current.knocks else 0
    out = player not in game.active
    colour = theme.MUTED if out else theme.SEAT_COLOURS[game.players.index(player) % len(theme.SEAT_COLOURS)]
    status = _status(controller, player)
    highlighted = status in ("picks", "answers", "wins") or (controller.choosing and order > 0)
    canvas.create_polygon(
        rounded_rectangle(*area, 12 * unit),
        fill=theme.ROOM if out else theme.PANEL,
        outline=theme.GOLD if highlighted else colour if order else theme.EDGE,
        width=3 if highlighted or order else 1,
    )
    left, right = area.x - area.width / 2 + 10 * unit, area.x + area.width / 2 - 10 * unit
    # Shrink a long name to fit, and cut it short if that is not enough.
    name, size, room = player.name, 17 * unit, right - left - 10 * unit
    size = max(12 * unit, min(size, size * room / max(1, width_of(canvas, name, size, bold=True)) - 0.5))
    while len(name) > 2 and width_of(canvas, name, size, bold=True) > room:
        name = name[:-2] + "…"
    canvas.create_text(left, area.y - 20 * unit, text=name, anchor="w", font=font_of(size, bold=True), fill=colour)
    tint = theme.TONES["wrong"] if status in (_PENALTY, "loses") else theme.GOLD if highlighted else theme.MUTED
    font = font_of(18 * unit, bold=True) if status == _PENALTY else font_of(13 * unit)
    canvas.create_text(left, area.y + 1 * unit, text=status, anchor="w", font=font, fill=tint)
    _draw_points(canvas, left, area.y + 22 * unit, unit, player.points, game.settings.limit)
    # The knock key is drawn as a key cap, which is pressed down once the player has knocked.
    if (key := controller.seats[player].key) and not out:
        x, y = right - 13 * unit, area.y + 15 * unit
        canvas.create_polygon(rounded_rectangle(x, y + 3 * unit, 26 * unit, 24 * unit, 5 * unit), fill="#8b96a0")
        y += 3 * unit if order and game.phase == "knocking" else 0
        canvas.create_polygon(rounded_rectangle(x, y, 26 * unit, 24 * unit, 5 * unit), fill=theme.PAPER)
        canvas.create_text(x, y, text=key.upper(), font=font_of(15 * unit, bold=True), fill=theme.INK)
    if order:
        x, y, radius = right + 3 * unit, area.y - 33 * unit, 14 * unit
        canvas.create_oval(x - radius, y - radius, x + radius, y + radius, fill=theme.GOLD, outline=theme.ROOM, width=2)
        canvas.create_text(x, y, text=str(order), font=font_of(16 * unit, bold=True), fill=theme.INK, tags="order")


def _status(controller: GameController, player: Player) -> str:
    game, current = controller.game, controller.game.round
    if game.phase == "over":
        return "wins" if player in game.winners else "loses"
    if player not in game.active:
        return "out"
    if current and current.outcome:
        if player in current.outcome.penalised:
            return _PENALTY
    elif current:
        if player is (current.picked or current.picker):
            return "answers" if current.picked else "picks"
        if player in current.knocks:
            return "knocked"
    return "computer" if player in controller.computers else ""


def _draw_points(canvas: tk.Canvas, left: float, y: float, unit: float, points: int, limit: int) -> None:
    if limit > _MOST_DOTS:
        colour = theme.TONES["wrong"] if points else theme.MUTED
        canvas.create_text(left, y, text=f"{points} of {limit}", anchor="w", font=font_of(13 * unit), fill=colour)
        return
    for point in range(limit):
        dot, colour = ("●", "#ff5f57") if point < points else ("○", theme.MUTED)
        canvas.create_text(left + point * 14 * unit, y, text=dot, anchor="w", font=font_of(15 * unit), fill=colour)
