"""Lay out the table on a canvas, and turn its cards over."""

import math
import tkinter as tk

from cardsim.games.arithmetic.knock.game import Player
from cardsim.gui import theme
from cardsim.gui.cards import ASPECT, SUITS, Face, Spot, draw_card
from cardsim.gui.host import Host
from cardsim.gui.seats import Plate, draw_seat
from cardsim.gui.theme import rounded, type_of, width_of

FLIP_MS = 360
_STAGGER_MS = 350
"""The last card of a deal starts to turn so long after the first."""
_DESIGN_WIDTH, _DESIGN_HEIGHT = 1000, 640
"""Lengths are given for a canvas of this size, and scaled."""
_URGENT_SECONDS = 5
_STEPS = {"fractions": "fractions allowed", "integers": "whole numbers", "positive_integers": "whole numbers above 0"}


class TableView(tk.Canvas):
    """It shows a host's game, and changes nothing in it."""

    def __init__(self, parent: tk.Misc, host: Host) -> None:
        super().__init__(parent, background=theme.ROOM, highlightthickness=0)
        self._host = host
        self.plates: dict[Player, Plate] = {}
        self._spots: list[Spot] = []
        self._faces: list[Face] = []
        self._turned: list[float] = []
        """For each card, from 0 to 1. One below 0 waits for its turn."""
        self._round_number = -1
        self._width = self._height = self._unit = 1.0
        self.bind("<Configure>", lambda _: self.redraw())

    def player_at(self, x: int, y: int) -> Player | None:
        """Whose seat is under the pointer."""
        return next((player for player, plate in self.plates.items() if plate.holds(x, y)), None)

    def redraw(self) -> None:
        """Draw everything afresh."""
        self._width, self._height = max(self.winfo_width(), 400), max(self.winfo_height(), 300)
        self._unit = min(self._width / _DESIGN_WIDTH, self._height / _DESIGN_HEIGHT)
        self.delete("all")
        self._take_cards()
        self._draw_felt()
        self._draw_heading()
        self._lay_cards()
        self._draw_news()
        self._draw_seats()
        self.advance(0)

    def advance(self, ms: int) -> None:
        """Move the cards that are turning, and the timer."""
        for place, up in enumerate(self._face_up()):
            if up and self._turned[place] < 1 and ms:
                self._turned[place] = min(1, self._turned[place] + ms / FLIP_MS)
                self._draw_card(place)
        self._draw_timer()

    def _take_cards(self) -> None:
        """The cards, then the target, then any spare."""
        game = self._host.game
        this, number = game.round, game.round.number if game.round else 0
        if number == self._round_number:
            return
        values = [0] * (game.settings.deck.cards + 1 + game.settings.spare)
        if this:
            values = [*this.puzzle.operands, this.puzzle.target, *([] if this.spare is None else [this.spare])]
        # Equal values take the suits in turn, so that no card lies on the table twice.
        self._faces = [
            Face(value, SUITS[(number + values.index(value) + values[:place].count(value)) % len(SUITS)])
            for place, value in enumerate(values)
        ]
        self._turned = [-place / len(values) * _STAGGER_MS / FLIP_MS for place in range(len(values))]
        self._round_number = number

    def _face_up(self) -> list[bool]:
        this = self._host.game.round
        if not this or self._host.dealing or this.number != self._round_number:
            return []
        shown = len(this.puzzle.operands) - this.face_down
        return [*[True] * shown, *[False] * this.face_down, True, *([] if this.spare is None else [this.spare_shown])]

    def _draw_card(self, place: int) -> None:
        self.delete(f"card{place}")
        draw_card(self, self._spots[place], self._faces[place], max(0, self._turned[place]), f"card{place}")

    def _draw_felt(self) -> None:
        unit, inset = self._unit, 50 if self._host.seats else 10
        top, bottom = (46 + inset) * unit, self._height - inset * unit
        layers = ((0, theme.WOOD), (5, theme.WOOD_LIGHT), (8, theme.WOOD), (16, theme.FELT_DARK), (21, theme.FELT))
        for depth, colour in layers:
            width, height = self._width - (28 + 2 * depth) * unit, bottom - top - 2 * depth * unit
            shape = rounded(self._width / 2, (top + bottom) / 2, width, height, (90 - depth) * unit)
            self.create_polygon(shape, fill=colour)

    def _draw_heading(self) -> None:
        unit, this, rules = self._unit, self._host.game.round, self._host.game.settings.rules
        y, x = 24 * unit, 20 * unit
        title = f"Round {this.number}" if this else "New game"
        self.create_text(x, y, text=title, anchor="w", font=type_of(19 * unit, bold=True), fill=theme.GOLD)
        x += width_of(self, title, 19 * unit, bold=True) + 14 * unit
        self.create_text(x, y, text=self._host.tally, anchor="w", font=type_of(14 * unit), fill=theme.MUTED)
        x = self._width - 20 * unit
        for operation in reversed(list(rules.operations)):
            sign, barred = theme.SIGNS[operation], bool(this and operation in this.barred)
            width = (30 if len(sign) == 1 else 44) * unit
            shape = rounded(x - width / 2, y, width, 28 * unit, 7 * unit)
            self.create_polygon(shape, fill=theme.RED if barred else theme.EDGE)
            size = (19 if len(sign) == 1 else 14) * unit
            self.create_text(x - width / 2, y, text=sign, font=type_of(size, bold=True), fill=theme.PAPER)
            if barred:
                self.create_line(x - width + 2, y + 12 * unit, x - 2, y - 12 * unit, fill=theme.ROOM, width=2)
            x -= width + 5 * unit
        terms = f"{'All' if rules.use == 'all' else 'Any of'} the cards, {_STEPS[rules.intermediates]}"
        self.create_text(x - 6 * unit, y, text=terms, anchor="e", font=type_of(14 * unit), fill=theme.MUTED)

    @property
    def _middle(self) -> float:
        """The height of the cards' centre."""
        return self._height / 2 - 14 * self._unit

    def _lay_cards(self) -> None:
        unit, game = self._unit, self._host.game
        aside = 1 + game.settings.spare
        count, room, pitch = len(self._faces) - aside, self._width - 120 * unit, 1.1

        def width_in(rows: int) -> float:
            return min(room / (pitch * (math.ceil(count / rows) + aside) + 0.7), 215 * unit / rows / (ASPECT + 0.1))

        rows = max(range(1, count + 1), key=width_in)
        width, columns = width_in(rows), math.ceil(count / rows)
        side = max(width, min(90 * unit, (room - width * pitch * columns) / (pitch * aside + 0.7)))
        left = (self._width - width * pitch * columns - side * (pitch * aside + 0.7)) / 2
        self._spots = [
            Spot(
                left + (place % columns + 0.5) * width * pitch,
                self._middle + (place // columns - (rows - 1) / 2) * width * (ASPECT + 0.1),
                width,
            )
            for place in range(count)
        ]
        left += width * pitch * columns
        self.create_text(left + side * 0.3, self._middle, text="=", font=type_of(side * 0.4), fill=theme.GOLD)
        for place, label in enumerate(("TARGET", "SPARE")[:aside]):
            x = left + side * (0.65 + (place + 0.5) * pitch + 0.05 * place)
            spot = Spot(x, self._middle, side * (0.85 if place else 1))
            self._spots.append(spot)
            colour, y = theme.PAPER if place else theme.GOLD, spot.y - spot.width * ASPECT / 2 - 19 * unit
            self.create_text(x, y, text=label, font=type_of(13 * unit, bold=True), fill=colour)
            if not place:
                frame = rounded(x, spot.y, side + 14 * unit, side * ASPECT + 14 * unit, side * 0.13)
                self.create_polygon(frame, fill="", outline=colour, width=2)
        for place in range(len(self._spots)):
            self._draw_card(place)
        this = game.round
        if this and (barred := [name for name in this.barred if name in game.settings.rules.operations]):
            x, y = (self._spots[0].x + self._spots[columns - 1].x) / 2, self._middle - 126 * unit
            text = f"Barred this round: {', '.join(barred)}"
            self.create_text(x, y, text=text, font=type_of(16 * unit, bold=True), fill=theme.TONES["wrong"])

    def _draw_news(self) -> None:
        unit, news = self._unit, self._host.news
        x, y, room = self._width / 2, self._middle + 152 * unit, self._width - 150 * unit
        size = 26 * unit * min(1, room / max(1, width_of(self, news.headline, 26 * unit, bold=True)))
        colour = theme.GOLD if self._host.game.phase == "over" else theme.TONES[news.tone]
        self.create_text(x, y, text=news.headline, font=type_of(size, bold=True), fill=colour, tags="news")
        size = 17 * unit * min(1, 1.7 * room / max(1, width_of(self, news.detail, 17 * unit)))
        self.create_text(
            x,
            y + 21 * unit,
            text=news.detail,
            anchor="n",
            justify="center",
            width=room,
            font=type_of(size),
            fill=theme.PAPER,
            tags="news",
        )

    def _draw_seats(self) -> None:
        """They go clockwise from the top left."""
        unit, players = self._unit, list(self._host.seats)
        half = math.ceil(len(players) / 2)
        for row, y in ((players[:half], 96 * unit), (players[half:][::-1], self._height - 48 * unit)):
            for place, player in enumerate(row):
                pitch = min((self._width - 40 * unit) / half, 260 * unit)
                x = self._width / 2 + (place - (len(row) - 1) / 2) * pitch
                self.plates[player] = Plate(x, y, min(pitch - 16 * unit, 190 * unit), 72 * unit)
                draw_seat(self, self.plates[player], self._host, player)

    def _draw_timer(self) -> None:
        self.delete("timer")
        if not (timer := self._host.game.settings.timer) or not self._host.clock_runs:
            return
        unit, seconds = self._unit, max(0, timer - self._host.elapsed_ms / 1000)
        left, y, length = self._width / 2 - 200 * unit, self._middle + 124 * unit, 400 * unit
        colour = theme.TONES["wrong"] if seconds <= _URGENT_SECONDS else theme.GOLD
        for share, fill in ((1, theme.FELT_DARK), (seconds / timer, colour)):
            self.create_line(
                left, y, left + length * share, y, width=8 * unit, capstyle="round", fill=fill, tags="timer"
            )
        text, font = f"{math.ceil(seconds)} s", type_of(15 * unit, bold=True)
        self.create_text(left + length + 14 * unit, y, text=text, anchor="w", font=font, fill=colour, tags="timer")
