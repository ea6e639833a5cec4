"""Draw a player's place at the table."""

import tkinter as tk
from typing import NamedTuple

from cardsim.games.arithmetic.knock.game import Player
from cardsim.gui import theme
from cardsim.gui.host import Host
from cardsim.gui.theme import rounded, type_of, width_of

_MOST_DOTS = 5
"""A higher limit of points is written in figures."""
_PENALTY = "\u22121"


class Plate(NamedTuple):
    """Where a seat is: its centre and its size."""

    x: float
    y: float
    width: float
    height: float

    def holds(self, x: float, y: float) -> bool:
        """Whether a point is on it."""
        return abs(x - self.x) <= self.width / 2 and abs(y - self.y) <= self.height / 2


def draw_seat(canvas: tk.Canvas, plate: Plate, host: Host, player: Player) -> None:
    """The name, the knock key, the penalty points, and the player's place among the knocks."""
    game, this, unit = host.game, host.game.round, plate.height / 72
    order = this.knocks.index(player) + 1 if this and player in this.knocks else 0
    out = player not in game.active
    colour = theme.MUTED if out else theme.SEAT_COLOURS[game.players.index(player) % len(theme.SEAT_COLOURS)]
    status = _status(host, player)
    lit = status in ("picks", "answers", "wins") or (host.choosing and order > 0)
    canvas.create_polygon(
        rounded(*plate, 12 * unit),
        fill=theme.ROOM if out else theme.PANEL,
        outline=theme.GOLD if lit else colour if order else theme.EDGE,
        width=3 if lit or order else 1,
    )
    left, right = plate.x - plate.width / 2 + 10 * unit, plate.x + plate.width / 2 - 10 * unit
    name, size, room = player.name, 17 * unit, right - left - 10 * unit
    size = max(12 * unit, min(size, size * room / max(1, width_of(canvas, name, size, bold=True)) - 0.5))
    while len(name) > 2 and width_of(canvas, name, size, bold=True) > room:
        name = name[:-2] + "…"
    canvas.create_text(left, plate.y - 20 * unit, text=name, anchor="w", font=type_of(size, bold=True), fill=colour)
    tint = theme.TONES["wrong"] if status in (_PENALTY, "loses") else theme.GOLD if lit else theme.MUTED
    font = type_of(18 * unit, bold=True) if status == _PENALTY else type_of(13 * unit)
    canvas.create_text(left, plate.y + 1 * unit, text=status, anchor="w", font=font, fill=tint)
    _draw_points(canvas, left, plate.y + 22 * unit, unit, player.points, game.settings.limit)
    if (key := host.seats[player].key) and not out:
        x, y = right - 13 * unit, plate.y + 15 * unit
        canvas.create_polygon(rounded(x, y + 3 * unit, 26 * unit, 24 * unit, 5 * unit), fill="#8b96a0")
        y += 3 * unit if order and game.phase == "knocking" else 0
        canvas.create_polygon(rounded(x, y, 26 * unit, 24 * unit, 5 * unit), fill=theme.PAPER)
        canvas.create_text(x, y, text=key.upper(), font=type_of(15 * unit, bold=True), fill=theme.INK)
    if order:
        x, y, radius = right + 3 * unit, plate.y - 33 * unit, 14 * unit
        canvas.create_oval(x - radius, y - radius, x + radius, y + radius, fill=theme.GOLD, outline=theme.ROOM, width=2)
        canvas.create_text(x, y, text=str(order), font=type_of(16 * unit, bold=True), fill=theme.INK, tags="order")


def _status(host: Host, player: Player) -> str:
    game, this = host.game, host.game.round
    if game.phase == "over":
        return "wins" if player in game.winners else "loses"
    if player not in game.active:
        return "out"
    if this and this.outcome:
        if player in this.outcome.penalised:
            return _PENALTY
    elif this:
        if player is (this.picked or this.picker):
            return "answers" if this.picked else "picks"
        if player in this.knocks:
            return "knocked"
    return "computer" if player in host.computers else ""


def _draw_points(canvas: tk.Canvas, left: float, y: float, unit: float, points: int, limit: int) -> None:
    if limit > _MOST_DOTS:
        colour = theme.TONES["wrong"] if points else theme.MUTED
        canvas.create_text(left, y, text=f"{points} of {limit}", anchor="w", font=type_of(13 * unit), fill=colour)
        return
    for point in range(limit):
        dot, colour = ("●", "#ff5f57") if point < points else ("○", theme.MUTED)
        canvas.create_text(left + point * 14 * unit, y, text=dot, anchor="w", font=type_of(15 * unit), fill=colour)
