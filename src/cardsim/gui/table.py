"""Lay out the table on a canvas, and turn its cards over."""

import math
import tkinter as tk

from cardsim.games.arithmetic.knock.game import Player
from cardsim.gui import theme
from cardsim.gui.cards import ASPECT, SUITS, CardFace, CardPosition, draw_card
from cardsim.gui.controller import GameController
from cardsim.gui.seats import SeatArea, draw_seat
from cardsim.gui.setup import INTERMEDIATE_WORDS
from cardsim.gui.theme import font_of, rounded_rectangle, width_of

FLIP_MS = 360
_STAGGER_MS = 350
"""The last card of a deal starts to turn over this long after the first."""
_DESIGN_WIDTH, _DESIGN_HEIGHT = 1000, 640
"""Lengths are given for a canvas of this size, and scaled."""
_URGENT_SECONDS = 5


class TableView(tk.Canvas):
    """The canvas that shows a game. It only reads the controller's state, and changes nothing."""

    def __init__(self, parent: tk.Misc, controller: GameController) -> None:
        super().__init__(parent, background=theme.ROOM, highlightthickness=0)
        self._controller = controller
        self.seat_areas: dict[Player, SeatArea] = {}
        self._positions: list[CardPosition] = []
        self._faces: list[CardFace] = []
        self._turned: list[float] = []
        """How far each card has turned over, from 0 to 1. A card below 0 is waiting to start."""
        self._round_number = -1
        self._width = self._height = self._unit = 1.0
        self.bind("<Configure>", lambda _: self.redraw())

    def player_at(self, x: int, y: int) -> Player | None:
        """Whose seat is under the pointer."""
        return next((player for player, area in self.seat_areas.items() if area.contains(x, y)), None)

    def redraw(self) -> None:
        """Draw everything afresh."""
        self._width, self._height = max(self.winfo_width(), 400), max(self.winfo_height(), 300)
        self._unit = min(self._width / _DESIGN_WIDTH, self._height / _DESIGN_HEIGHT)
        self.delete("all")
        self._update_faces()
        self._draw_felt()
        self._draw_heading()
        self._lay_out_cards()
        self._draw_announcement()
        self._draw_seats()
        self.advance(0)

    def advance(self, ms: int) -> None:
        """Move the cards that are turning, and the timer."""
        for place, up in enumerate(self._face_up()):
            if up and self._turned[place] < 1 and ms:
                self._turned[place] = min(1, self._turned[place] + ms / FLIP_MS)
                self._draw_card(place)
        self._draw_timer()

    def _update_faces(self) -> None:
        """When a new round starts, choose the faces of its cards: the hand, then the target, then any spare card."""
        game = self._controller.game
        current, number = game.round, game.round.number if game.round else 0
        if number == self._round_number:
            return
        values = [0] * (game.settings.deck.cards + 1 + game.settings.spare)
        if current:
            values = [
                *current.puzzle.operands,
                current.puzzle.target,
                *([] if current.spare is None else [current.spare]),
            ]
        # Equal values take the suits in turn, so that no card lies on the table twice.
        self._faces = [
            CardFace(value, SUITS[(number + values.index(value) + values[:place].count(value)) % len(SUITS)])
            for place, value in enumerate(values)
        ]
        self._turned = [-place / len(values) * _STAGGER_MS / FLIP_MS for place in range(len(values))]
        self._round_number = number

    def _face_up(self) -> list[bool]:
        current = self._controller.game.round
        if not current or self._controller.dealing or current.number != self._round_number:
            return []
        shown = len(current.puzzle.operands) - current.face_down
        return [
            *[True] * shown,
            *[False] * current.face_down,
            True,
            *([] if current.spare is None else [current.spare_shown]),
        ]

    def _draw_card(self, place: int) -> None:
        self.delete(f"card{place}")
        draw_card(self, self._positions[place], self._faces[place], max(0, self._turned[place]), f"card{place}")

    def _draw_felt(self) -> None:
        unit, inset = self._unit, 50 if self._controller.seats else 10
        top, bottom = (46 + inset) * unit, self._height - inset * unit
        layers = ((0, theme.WOOD), (5, theme.WOOD_LIGHT), (8, theme.WOOD), (16, theme.FELT_DARK), (21, theme.FELT))
        for depth, colour in layers:
            width, height = self._width - (28 + 2 * depth) * unit, bottom - top - 2 * depth * unit
            shape = rounded_rectangle(self._width / 2, (top + bottom) / 2, width, height, (90 - depth) * unit)
            self.create_polygon(shape, fill=colour)

    def _draw_heading(self) -> None:
        unit, current, rules = self._unit, self._controller.game.round, self._controller.game.settings.rules
        y, x = 24 * unit, 20 * unit
        title = f"Round {current.number}" if current else "New game"
        self.create_text(x, y, text=title, anchor="w", font=font_of(19 * unit, bold=True), fill=theme.GOLD)
        x += width_of(self, title, 19 * unit, bold=True) + 14 * unit
        self.create_text(x, y, text=self._controller.score_line, anchor="w", font=font_of(14 * unit), fill=theme.MUTED)
        x = self._width - 20 * unit
        for operation in reversed(list(rules.operations)):
            sign, barred = theme.SIGNS[operation], bool(current and operation in current.barred)
            width = (30 if len(sign) == 1 else 44) * unit
            shape = rounded_rectangle(x - width / 2, y, width, 28 * unit, 7 * unit)
            self.create_polygon(shape, fill=theme.RED if barred else theme.EDGE)
            size = (19 if len(sign) == 1 else 14) * unit
            self.create_text(x - width / 2, y, text=sign, font=font_of(size, bold=True), fill=theme.PAPER)
            if barred:
                self.create_line(x - width + 2, y + 12 * unit, x - 2, y - 12 * unit, fill=theme.ROOM, width=2)
            x -= width + 5 * unit
        terms = (
            f"{'All' if rules.use == 'all' else 'Any of'} the cards, {INTERMEDIATE_WORDS[rules.intermediates].lower()}"
        )
        self.create_text(x - 6 * unit, y, text=terms, anchor="e", font=font_of(14 * unit), fill=theme.MUTED)

    @property
    def _middle(self) -> float:
        """The y coordinate of the middle of the cards."""
        return self._height / 2 - 14 * self._unit

    def _lay_out_cards(self) -> None:
        """Place and draw the hand, in the number of rows that gives the largest cards, with the target to its right."""
        unit, game = self._unit, self._controller.game
        aside = 1 + game.settings.spare
        count, room, pitch = len(self._faces) - aside, self._width - 120 * unit, 1.1

        def width_in(rows: int) -> float:
            return min(room / (pitch * (math.ceil(count / rows) + aside) + 0.7), 215 * unit / rows / (ASPECT + 0.1))

        rows = max(range(1, count + 1), key=width_in)
        width, columns = width_in(rows), math.ceil(count / rows)
        side = max(width, min(90 * unit, (room - width * pitch * columns) / (pitch * aside + 0.7)))
        left = (self._width - width * pitch * columns - side * (pitch * aside + 0.7)) / 2
        self._positions = [
            CardPosition(
                left + (place % columns + 0.5) * width * pitch,
                self._middle + (place // columns - (rows - 1) / 2) * width * (ASPECT + 0.1),
                width,
            )
            for place in range(count)
        ]
        left += width * pitch * columns
        self.create_text(left + side * 0.3, self._middle, text="=", font=font_of(side * 0.4), fill=theme.GOLD)
        for place, label in enumerate(("TARGET", "SPARE")[:aside]):
            x = left + side * (0.65 + (place + 0.5) * pitch + 0.05 * place)
            position = CardPosition(x, self._middle, side * (0.85 if place else 1))
            self._positions.append(position)
            colour, y = theme.PAPER if place else theme.GOLD, position.y - position.width * ASPECT / 2 - 19 * unit
            self.create_text(x, y, text=label, font=font_of(13 * unit, bold=True), fill=colour)
            if not place:
                frame = rounded_rectangle(x, position.y, side + 14 * unit, side * ASPECT + 14 * unit, side * 0.13)
                self.create_polygon(frame, fill="", outline=colour, width=2)
        for place in range(len(self._positions)):
            self._draw_card(place)
        current = game.round
        if current and (barred := [name for name in current.barred if name in game.settings.rules.operations]):
            x, y = (self._positions[0].x + self._positions[columns - 1].x) / 2, self._middle - 126 * unit
            text = f"Barred this round: {', '.join(barred)}"
            self.create_text(x, y, text=text, font=font_of(16 * unit, bold=True), fill=theme.TONES["wrong"])

    def _draw_announcement(self) -> None:
        unit, announcement = self._unit, self._controller.announcement
        x, y, room = self._width / 2, self._middle + 152 * unit, self._width - 150 * unit
        size = 26 * unit * min(1, room / max(1, width_of(self, announcement.headline, 26 * unit, bold=True)))
        colour = theme.GOLD if self._controller.game.phase == "over" else theme.TONES[announcement.tone]
        self.create_text(x, y, text=announcement.headline, font=font_of(size, bold=True), fill=colour, tags="news")
        size = 17 * unit * min(1, 1.7 * room / max(1, width_of(self, announcement.detail, 17 * unit)))
        self.create_text(
            x,
            y + 21 * unit,
            text=announcement.detail,
            anchor="n",
            justify="center",
            width=room,
            font=font_of(size),
            fill=theme.PAPER,
            tags="news",
        )

    def _draw_seats(self) -> None:
        """Draw the seats in two rows, clockwise from the top left."""
        unit, players = self._unit, list(self._controller.seats)
        half = math.ceil(len(players) / 2)
        for row, y in ((players[:half], 96 * unit), (players[half:][::-1], self._height - 48 * unit)):
            for place, player in enumerate(row):
                pitch = min((self._width - 40 * unit) / half, 260 * unit)
                x = self._width / 2 + (place - (len(row) - 1) / 2) * pitch
                self.seat_areas[player] = SeatArea(x, y, min(pitch - 16 * unit, 190 * unit), 72 * unit)
                draw_seat(self, self.seat_areas[player], self._controller, player)

    def _draw_timer(self) -> None:
        self.delete("timer")
        if not (timer := self._controller.game.settings.timer) or not self._controller.clock_runs:
            return
        unit, seconds = self._unit, max(0, timer - self._controller.elapsed_ms / 1000)
        left, y, length = self._width / 2 - 200 * unit, self._middle + 124 * unit, 400 * unit
        colour = theme.TONES["wrong"] if seconds <= _URGENT_SECONDS else theme.GOLD
        for share, fill in ((1, theme.FELT_DARK), (seconds / timer, colour)):
            self.create_line(
                left, y, left + length * share, y, width=8 * unit, capstyle="round", fill=fill, tags="timer"
            )
        text, font = f"{math.ceil(seconds)} s", font_of(15 * unit, bold=True)
        self.create_text(left + length + 14 * unit, y, text=text, anchor="w", font=font, fill=colour, tags="timer")
