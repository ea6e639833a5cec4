"""The window's colours, fonts and shapes."""

import math
import tkinter as tk
from tkinter import font, ttk

ROOM = "#14202b"
PANEL = "#223444"
EDGE = "#3d566c"
FELT = "#176b48"
FELT_DARK = "#0f5036"
WOOD = "#6b4226"
WOOD_LIGHT = "#96643a"
PAPER = "#fffdf6"
INK = "#1c2229"
MUTED = "#a3b6c6"
GOLD = "#f5c451"
RED = "#c62834"
BACK = "#274b8f"
BACK_LIGHT = "#86a5dd"
TONES = {"plain": PAPER, "right": "#a5f3b4", "wrong": "#ffb9ac"}
SEAT_COLOURS = (
    "#ff8a70", "#6cc3f5", "#c9a0f5", "#8bd98b", "#f79ac8", "#5fd6c8",
    "#f5ad5c", "#a5b4fc", "#d3dd6a", "#d9b99b", "#9ee0f0", "#d5d9de",
)  # fmt: skip
SIGNS = {
    "add": "+", "subtract": "\u2212", "multiply": "\u00d7", "divide": "÷",
    "power": "^", "root": "√", "concatenate": "join",
}  # fmt: skip
_FAMILY = "Helvetica"
"""Tk maps this name to the system's own sans serif."""
_CORNER_STEPS = 12


def font_of(pixels: float, *, bold: bool = False) -> tuple[str, int, str]:
    """A font that is about this many pixels high."""
    return _FAMILY, -max(1, round(pixels)), "bold" if bold else "normal"


def width_of(widget: tk.Misc, text: str, pixels: float, *, bold: bool = False) -> int:
    """The width of some text, in pixels."""
    return int(widget.tk.call("font", "measure", font_of(pixels, bold=bold), "-displayof", str(widget), text))


def rounded_rectangle(x: float, y: float, width: float, height: float, radius: float) -> list[float]:
    """The points of a polygon for a rectangle with round corners, centred on `x` and `y`."""
    radius = min(radius, width / 2, height / 2)
    points: list[float] = []
    for quarter, (across, down) in enumerate(((1, 1), (-1, 1), (-1, -1), (1, -1))):
        for step in range(_CORNER_STEPS + 1):
            angle = (quarter + step / _CORNER_STEPS) * math.pi / 2
            points.append(x + across * (width / 2 - radius) + radius * math.cos(angle))
            points.append(y + down * (height / 2 - radius) + radius * math.sin(angle))
    return points


def sentence(clause: object) -> str:
    """An error message as the window shows it, with a capital letter and a full stop."""
    text = str(clause)
    return text[:1].upper() + text[1:] + ("" if text.endswith("?") else ".")


def apply_theme(root: tk.Tk) -> None:
    """Give Tk's widgets the colours and fonts of the table."""
    for name in ("TkDefaultFont", "TkTextFont"):
        font.nametofont(name, root=root).configure(family=_FAMILY, size=-14)
    root.configure(background=ROOM)
    style = ttk.Style(root)
    style.theme_use("clam")
    style.configure(".", background=PANEL, foreground=PAPER, bordercolor=EDGE, lightcolor=PANEL, darkcolor=PANEL)
    style.map(".", background=[("active", PANEL)], foreground=[("disabled", MUTED)])
    style.configure("Room.TFrame", background=ROOM)
    style.configure("Title.TLabel", background=ROOM, foreground=GOLD, font=font_of(26, bold=True))
    style.configure("Heading.TLabel", foreground=GOLD, font=font_of(17, bold=True))
    style.configure("Hint.TLabel", foreground=MUTED, font=font_of(12))
    style.configure("Error.TLabel", foreground=TONES["wrong"], font=font_of(14, bold=True))
    style.configure("Room.Error.TLabel", background=ROOM)
    style.configure("TButton", background=EDGE, padding=(12, 7), relief="flat", width=0)
    style.map("TButton", background=[("disabled", PANEL), ("active", "#507089")])
    style.configure("Small.TButton", padding=(7, 1))
    style.configure("Go.TButton", background=GOLD, foreground=INK, font=font_of(14, bold=True))
    style.map("Go.TButton", background=[("active", "#ffdb85")])
    for name, colour in (("Right.TButton", TONES["right"]), ("Wrong.TButton", TONES["wrong"])):
        style.configure(name, background=colour, foreground=INK, font=font_of(14, bold=True), padding=(24, 7))
        style.map(name, background=[("active", PAPER)])
    style.configure("TScrollbar", background=EDGE, troughcolor=ROOM, arrowcolor=PAPER)
    for name in ("TEntry", "TSpinbox", "TCombobox"):
        style.configure(name, foreground=INK, fieldbackground=PAPER, background=MUTED, insertcolor=INK, padding=2)
        style.map(name, fieldbackground=[("disabled", PANEL)], foreground=[("disabled", EDGE)], background=[])
