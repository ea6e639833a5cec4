"""Whole games through the real window, by key and click, on a clock that the tests move."""

import gc
import json
import multiprocessing
import os
import re
import shutil
import subprocess
import sys
import time

import platformdirs
import pytest
from click.testing import CliRunner

from cardsim import Game, Puzzle, RunError
from cardsim.cli import cardsim as commands
from cardsim.games.arithmetic.knock import game as knock
from cardsim.games.arithmetic.knock.models import MOST_SOLUTIONS, PATIENCE_MS
from tests.support import ROOT

tk = pytest.importorskip("tkinter", exc_type=ImportError)

from cardsim.gui.app import App  # noqa: E402
from cardsim.gui.background_search import BackgroundSearch, SearchResult  # noqa: E402
from cardsim.gui.controller import FAST_FORWARD, PAUSE_MS  # noqa: E402
from cardsim.gui.dialogs import SolutionsDialog  # noqa: E402
from cardsim.gui.game_screen import DOUBLE_CLICK_MS  # noqa: E402
from cardsim.gui.setup import GameSetup  # noqa: E402

KEYSYMS = {" ": "space", "+": "plus", "-": "minus", "*": "asterisk", "/": "slash", "^": "asciicircum", ",": "comma"}
KEYSYMS |= {"(": "parenleft", ")": "parenright", "\n": "Return", "\x1b": "Escape"}


@pytest.fixture(scope="module")
def display():
    if os.environ.get("DISPLAY") or sys.platform in ("win32", "darwin"):
        yield os.environ.get("DISPLAY")
        return
    if not shutil.which("Xvfb"):
        pytest.skip("there is no DISPLAY, and no Xvfb to make one")
    # Xlib ends a process whose display goes, so the server outlives this one: it stops when its last client leaves.
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp", "-terminate"]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    with server.stdout:
        name = f":{int(server.stdout.readline())}"
    try:
        first_client = tk.Tk(screenName=name)
    except tk.TclError:
        server.kill()
        raise
    first_client.withdraw()
    yield name
    first_client.destroy()


@pytest.fixture(autouse=True)
def saved(tmp_path, monkeypatch):
    """The file of preferences, which is kept out of the real home folder."""
    monkeypatch.setattr(platformdirs, "user_config_path", lambda name, **_: tmp_path / name)
    return tmp_path / "cardsim" / "play.json"


class Family:
    """Does what people at the keyboard do, and reads what they see."""

    def __init__(self, display, seed=1):
        self.ms, self.errors, self._display, self._seed = 0, [], display, seed
        self._open()

    def _open(self):
        self.root = tk.Tk(screenName=self._display)
        self.root.report_callback_exception = lambda _, error, __: self.errors.append(error)
        self.app = App(self.root, self._seed, lambda: self.ms)
        self.root.update()
        self.root.focus_force()
        self.root.update()

    def reopen(self):
        self.app.close()
        self._open()

    @property
    def table(self):
        return self.app.game_screen.table

    @property
    def game(self):
        return self.app.game_screen.controller.game

    @property
    def setup(self):
        return GameSetup(tuple(self.app.game_screen.controller.seats.values()), self.game.settings)

    @property
    def points(self):
        return [player.points for player in self.game.players]

    def wait(self, ms):
        self.ms += ms
        self.app.tick()
        self.root.update()

    def wait_until(self, condition, step_ms=0):
        """For what takes real time: a search in another process."""
        deadline = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.005)
            self.wait(step_ms)

    def type(self, text):
        for character in text:
            self.root.focus_get().event_generate(f"<KeyPress-{KEYSYMS.get(character, character)}>")
            self.root.update()

    def click_at(self, widget, x=5, y=5):
        for event in ("<Enter>", "<Button-1>", "<ButtonRelease-1>"):
            widget.event_generate(event, x=int(x), y=int(y))
        self.root.update()

    def widgets(self, parent=None):
        for child in (parent or self.root).children.values():
            if child.winfo_viewable():
                yield child
                yield from self.widgets(child)

    def labelled(self):
        kinds = ("TButton", "TCheckbutton", "TLabel")
        return {str(widget["text"]): widget for widget in self.widgets() if widget.winfo_class() in kinds}

    def click(self, label):
        self.click_at(self.labelled()[label])

    def click_seat(self, place):
        self.click_at(self.table, *self.table.seat_areas[self.game.players[place]][:2])

    def fill(self, field, text):
        if field.winfo_class() == "TCombobox":
            field.current(field["values"].index(text))
            field.event_generate("<<ComboboxSelected>>")
        else:
            field.delete(0, "end")
            field.insert(0, text)

    def set_up(self, kinds=("Human",) * 3, ticks=(), **rules):
        players_form = self.app.settings_screen.players_form
        while len(players_form.rows) < len(kinds):
            self.click("Add a player")
        while len(players_form.rows) > len(kinds):
            self.click_at(players_form.rows[-1].remove)
        for row, kind in zip(players_form.rows, kinds, strict=True):
            self.fill(row.kind, kind)
        for label, text in rules.items():
            self.fill(self.app.settings_screen.rules_form.fields[label.replace("_", " ").capitalize()], str(text))
        for label in ticks:
            self.click(label)

    def start(self, *args, **rules):
        self.set_up(*args, **rules)
        self.click("Start the game")

    def practise(self, **rules):
        self.set_up(**rules)
        self.click("Practise alone")

    def deal(self):
        self.wait(1000)
        self.type(" ")
        self.wait_until(lambda: not self.app.game_screen.controller.dealing)

    def choose(self, cards, target):
        self.click("Choose cards…")
        self.type(cards)
        self.click_at(self.app.game_screen.dialog.target)
        self.type(f"{target}\n")

    def texts(self, tag="all"):
        items = self.table.find_withtag(tag)
        return [self.table.itemcget(item, "text") for item in items if self.table.type(item) == "text"]

    @property
    def news(self):
        return " | ".join(self.texts("news"))

    def cards(self):
        """The number on each card, then on the target and any spare; or the ? of its back."""
        tags = (f"card{place}" for place in range(60))
        return [next(text for text in texts if text not in "♠♥♣♦") for tag in tags if (texts := self.texts(tag))]

    def solutions(self):
        self.click("Solutions…")
        self.click("Show them")
        self.wait_until(lambda: "Searching…" not in self.labelled())
        return self.app.game_screen.dialog.text.get("1.0", "end").strip().splitlines()


@pytest.fixture
def family(display):
    family = Family(display)
    yield family
    family.app.close()
    assert (family.errors, multiprocessing.active_children()) == ([], [])
    vars(family).clear()
    gc.collect()  # Tk aborts if a later test's thread is the one to free it


SPARE = "Whoever must answer may turn it up"


def test_a_game_with_one_loser(family):
    family.start(penalty_limit=2)
    family.choose("1 3 4 6", 24)
    family.type("vva")
    assert [player.name for player in family.game.round.knocks] == ["Player 3", "Player 1"]
    assert family.texts("order") == ["2", "1"]
    assert family.news.startswith("Player 2, pick who must answer")
    family.click_seat(1)
    assert family.game.phase == "picking"
    family.click_seat(0)
    family.type("\n6/(1-3/4)\n")
    assert family.news == "Player 1 answers 6/(1-3/4) | Right: it makes 24. A penalty point for Player 2."
    family.type(" ")
    assert family.game.round.number == 1

    family.choose("1 3 4 6", 24)
    family.type("La1")
    family.type("4*6\n")
    assert family.news.startswith("Player 1 and Player 3 win!")
    assert "Wrong: it leaves out the 1 and the 3." in family.news
    assert family.points == [0, 2, 0]
    family.click("Play again")
    assert (family.points, family.game.round) == ([0, 0, 0], None)


def test_the_pointer_is_a_hand_over_a_player_who_can_be_picked(family):
    family.start()
    family.deal()
    family.type("al")
    cursors = []
    for x, y, _, _ in map(family.table.seat_areas.get, family.game.players):
        family.table.event_generate("<Motion>", x=int(x), y=int(y))
        cursors.append(str(family.table["cursor"]))
    assert cursors == ["hand2", "hand2", ""]


def test_a_game_of_elimination(family):
    family.start(ending="Elimination", penalty_limit=1)
    family.deal()
    family.type("al2")
    family.click("No answer")
    assert family.news.endswith("Player 2 is out.")
    family.deal()
    family.type("l")
    assert family.game.round.knocks == []
    family.click_seat(2)
    family.type("1")
    family.click("No answer")
    assert family.news.startswith("Player 1 wins!")


def test_knock_keys_are_only_text_while_someone_types(family):
    family.start(timer=10)
    family.deal()
    family.type("a")
    family.wait(10_000)
    family.type("1lv a")
    assert family.app.game_screen.entry.get() == "lv a"
    assert len(family.game.round.knocks) == 1


def test_the_timer_stands_during_a_dialog_and_ends_a_round(family):
    family.start(timer=30)
    family.choose("1 2 3 4", 10)
    family.wait(12_000)
    family.click("Settings")
    family.wait(60_000)
    family.type("a\x1b")
    assert (family.texts("timer"), family.game.round.knocks) == (["18 s"], [])
    family.type("l")
    family.wait(18_000)
    family.type("11+2+3+4\n")
    assert family.points == [1, 0, 1]


def test_the_table_gives_up(family):
    family.start()
    family.deal()
    family.wait(2 * PATIENCE_MS)
    family.click("Give up")
    assert (family.news, family.points) == ("Nobody knocked | The round does not count.", [0, 0, 0])


def test_a_seed_deals_the_cards_and_they_turn_over(family):
    family.start(("Human", "Computer"))
    family.deal()
    assert family.cards() == ["?"] * 5
    family.wait(300)
    assert family.cards()[0] != "?" == family.cards()[-1]
    family.wait(500)
    puzzle = Game("ab", seed=1).deal().puzzle
    assert family.cards() == [*map(str, puzzle.operands), str(puzzle.target)]


def test_cards_face_down_and_the_spare(family):
    family.start(face_down=2, ticks=[SPARE])
    family.choose("1 1 1 1", 4 + (spare := Game("ab", family.game.settings, seed=1).deal().spare))
    family.wait(1000)
    assert family.cards() == ["1", "1", "?", "?", str(4 + spare), "?"]
    family.type("al1")
    family.click("Turn up the spare")
    family.wait(1000)
    assert family.cards() == ["1", "1", "1", "1", str(4 + spare), str(spare)]
    family.type(f"1+1+1+1+{spare}\n")
    assert family.points == [0, 0, 1]


def test_operations_barred_in_a_cycle(family):
    family.start(bar_operations="In a cycle", barred="+, none, \u00d7÷")
    family.choose("1 2 3 4", 10)
    assert "Barred this round: add" in family.texts()
    family.type("al11+2+3+4\n")
    assert "addition is not allowed here" in family.news
    for barred in ((), ("multiply", "divide"), ("add",)):
        family.deal()
        assert family.game.round.barred == barred
        family.click("Give up")


def test_each_setting_reaches_the_rules(family):
    family.start(
        game="Countdown", cards=5, bar_operations="At random", ticks=["Powers", "Roots", "Concatenation", "Divide"]
    )
    settings = family.game.settings
    assert (settings.deck.cards, settings.deck.values[-1], settings.at_random) == (5, 100, True)
    assert str(settings.rules) == (
        "add, subtract, multiply, power, root, concatenate; positive integers on the way; some of the cards"
    )


def test_bad_settings_are_explained(family):
    settings_screen = family.app.settings_screen
    fields, row = settings_screen.rules_form.fields, settings_screen.players_form.rows[1]
    family.set_up(bar_operations="In a cycle")
    for field, text, message in (
        (fields["Cards"], "many", "The number of cards must be a whole number, not 'many'."),
        (fields["Cards"], "0", "The number of cards must be a whole number from 1 to 50, not 0."),
        (fields["Cards"], "40", "A deal takes 41 cards, and the deck has 40."),
        (fields["Timer"], "-1", "The timer must be a whole number from 1 to 3,600, not -1."),
        (fields["Penalty limit"], "", "The limit must be a whole number."),
        (fields["Face down"], "5", "The number of cards face down must be a whole number from 0 to 4, not 5."),
        (fields["Barred"], "divde", "Unknown operation 'divde'; did you mean 'divide'?"),
        (fields["Barred"], "+-*/", "Barring add, subtract, multiply, divide leaves a round with no operations."),
        (row.name, " ", "Player 2 needs a name."),
        (row.name, "Player 1", "Two players have the same name."),
        (row.key, "a", "'Player 1' and 'Player 2' have the same knock key."),
        (row.key, "1", "'Player 2' needs one letter or sign as a knock key; digits are for picking."),
    ):
        before = field.get()
        family.fill(field, text)
        family.click("Start the game")
        assert (settings_screen.error["text"], family.app.game_screen) == (message, None)
        family.fill(field, before)
    family.start(["Human"])
    assert settings_screen.error["text"] == "The number of players must be a whole number from 2 to 12, not 1."


def test_bad_chosen_cards_are_explained(family):
    family.start()
    family.choose("1 two", 3)
    assert "Cards: a card must be a whole number or a playing card, such as 7, K or Qh, not 'two'." in family.labelled()
    assert family.game.round is None


def test_chosen_cards_and_answers_may_be_playing_cards(family):
    family.start()
    family.choose("(As, 2h, J, K)", "Q")
    assert family.game.round.puzzle == Puzzle([1, 2, 11, 13], 12)
    family.type("al1(J+Kd)/2*A\n")
    assert family.points == [0, 0, 1]


def test_chosen_cards_that_are_run_together_get_a_warning_first(family):
    family.start()
    family.choose("2578", 24)
    assert family.game.round is None
    assert any("write '2 5 7 8'" in text for text in family.labelled())
    family.type("\n")
    assert family.game.round.puzzle.operands == (2578,)


def test_a_penalty_is_shown_as_minus_one(family):
    family.start()
    family.deal()
    family.type("al1")
    assert "\u22121" not in family.texts()
    family.click("No answer")
    assert family.texts().count("\u22121") == 1
    assert not any("+1" in text for text in family.texts())


def test_an_answer_that_cannot_be_parsed_goes_back_and_costs_nothing(family):
    family.start()
    family.choose("1 3 4 6", 24)
    family.type("al16/(1-3/4\n")
    assert family.news == "That cannot be read | It ends where ')' should come. Change it: this costs nothing."
    assert (family.points, family.app.game_screen.entry.get()) == ([0, 0, 0], "6/(1-3/4")
    family.type(")\n")
    assert family.points == [0, 0, 1]
    family.deal()
    family.type("al1")
    assert family.news.startswith("Player 1, how do you make")


@pytest.mark.parametrize(("others", "numbers"), [("", 2), (" 1" * 40, 1)], ids=["corners", "small cards"])
def test_each_six_and_nine_is_upright_and_underlined(family, others, numbers):
    family.start()
    family.choose("6 9 8" + others, 7)
    family.wait(1000)
    table = family.table
    for place, value in enumerate("698"):
        items = table.find_withtag(f"card{place}")
        texts = [item for item in items if table.type(item) == "text"]
        assert {float(table.itemcget(item, "angle")) for item in texts} == {0}
        digits = [item for item in texts if table.itemcget(item, "text") == value]
        lines = [table.coords(item) for item in items if "underline" in table.gettags(item)]
        assert (len(digits), len(lines)) == (numbers, 0 if value == "8" else numbers)
        for digit, (left, level, right, _) in zip(digits, lines, strict=False):
            x, y = table.coords(digit)
            assert left < x < right and y < level < table.bbox(digit)[3] + 2


def test_the_table_marks_an_answer_that_is_given_aloud(family):
    family.start(("Human, aloud", "Human", "Human"))
    family.deal()
    family.type("al1")
    assert "Say it aloud" in family.news and not family.app.game_screen.entry.winfo_viewable()
    family.click("Right")
    assert family.news == "Player 1 answers aloud | The table marks it right. A penalty point for Player 3."
    family.deal()
    family.type("al2")
    assert "Type your answer" in family.news
    family.click("Answer aloud")
    family.click("No answer")  # the second half of a double click
    family.wait(DOUBLE_CLICK_MS)
    family.click("Wrong")
    assert ("The table marks it wrong" in family.news, family.points) == (True, [0, 1, 1])
    family.wait(DOUBLE_CLICK_MS)
    family.choose("1 2", 3)
    family.type("al1")
    family.click("Type it")
    family.wait(DOUBLE_CLICK_MS)
    family.type("1+2\n")
    assert family.points == [0, 1, 2]


def test_practice_aloud_and_with_a_slip(family):
    family.practise()
    family.choose("1 2", 3)
    family.type("1+\n")
    assert family.news.startswith("That cannot be read")
    for label in ("Answer aloud", "Wrong", "Right"):
        assert "Solved 0 of 0" in family.texts()
        family.click(label)
        family.wait(DOUBLE_CLICK_MS)
    assert "Solved 1 of 1" in family.texts()


def test_solvable_deals_only(family, monkeypatch):
    family.start(cards=2, ticks=["Solvable deals only"])
    for _ in range(8):
        family.deal()
        assert family.game.round.puzzle.solutions()
        family.click("Give up")
    family.click("Settings")
    family.click("Leave")
    monkeypatch.setattr(knock, "_MOST_DEALS_TRIED", 50)
    family.start(game="The 24 game", cards=1)
    family.deal()
    assert ("Nothing was dealt" in family.labelled(), family.game.round) == (True, None)


def test_a_computer_finds_its_solutions_among_eight_cards(family):
    family.start(("Human", "Computer, hard"))
    family.choose("1 2 3 4 5 6 7 8", 5041)
    family.wait_until(lambda: not family.app.game_screen.controller.dealing)
    (computer,) = family.app.game_screen.controller.computers.values()
    assert len(computer._solutions) == MOST_SOLUTIONS
    assert family.game.round.puzzle.check(computer.answer(PATIENCE_MS))


def test_names_and_settings_are_remembered(family, saved):
    usual = family.app.settings_screen.rules_form.read()
    family.reopen()
    assert not saved.exists()
    family.fill(family.app.settings_screen.players_form.rows[0].name, "Zoë")
    rules = {"game": "Krypto", "cards": 3, "timer": 45, "bar_operations": "At random", "barred": "none, /"}
    family.start(("Human, aloud", "Computer, hard"), ticks=["Roots", "Solvable deals only", SPARE], **rules)
    setup = family.setup
    assert json.loads(saved.read_text())["players"][0]["name"] == "Zoë"
    family.reopen()
    family.click("Start the game")
    assert family.setup == setup
    family.click("Settings")
    family.click("Usual rules")
    family.fill(family.app.settings_screen.players_form.rows[0].name, "")  # a mistake, which is not saved
    family.reopen()
    assert (family.app.settings_screen.players_form.read(), family.app.settings_screen.rules_form.read()) == (
        setup.seats,
        usual,
    )


def test_a_damaged_file_of_preferences_gives_the_usual_settings(family, saved):
    settings_screen = family.app.settings_screen
    usual = settings_screen.players_form.read(), settings_screen.rules_form.read()
    family.start(timer=45)
    sound = saved.read_text()
    slips = [('"Human"', '"Robot"'), ('"45"', "45"), ('"45"', '"soon"'), ('"Standard"', '"Chess"'), ("true", '"x"')]
    slips += [('"Player 1"', "null"), ('"Player 1"', '"Player 2"'), ('"name"', '"nom"'), ("45", r"\ud800")]
    for content in (sound[:100], "", "\0\1", "[" * 50_000, "[]", *(sound.replace(*slip) for slip in slips)):
        saved.write_text(content)
        family.reopen()
        settings_screen = family.app.settings_screen
        assert (settings_screen.players_form.read(), settings_screen.rules_form.read()) == usual
        assert "cannot be read" in settings_screen.error["text"]


def test_preferences_that_cannot_be_saved_do_not_stop_the_game(family, saved):
    saved.parent.write_text("a file, where the folder should be")
    family.reopen()
    family.start(timer=45)
    assert family.game.settings.timer == 45
    assert "could not be saved" in family.app.settings_screen.error["text"]


def test_the_window_imports_nothing_that_the_single_file_leaves_out():
    left_out = re.search(r"NOT_IN_GAME = ((?:.*\\\n)*.*)", (ROOT / "Makefile").read_text())[1].replace("\\", "").split()
    script = (
        "import sys\n"
        f"sys.modules.update(dict.fromkeys({left_out}))\n"
        "import importlib.util\n"
        "for name in 'cardsim.games', 'cardsim.games.arithmetic':\n"
        "    sys.modules[name] = importlib.util.module_from_spec(importlib.util.find_spec(name))\n"
        "import cardsim.gui.app"
    )
    assert "numpy" in left_out
    subprocess.run([sys.executable, "-c", script], check=True)


def test_names_stay_plain_text(family):
    name = "[exit] $x {\\n %W"
    family.fill(family.app.settings_screen.players_form.rows[0].name, name)
    family.start()
    family.deal()
    family.type("al1")
    assert name in family.texts()
    assert family.news.startswith(f"{name}, how do you make")


@pytest.mark.parametrize("size", ["900x620", "1380x640", "900x950"])
def test_a_full_table_fits_any_size(family, size):
    family.root.geometry(size)
    family.start(["Human"] * 12, ticks=[SPARE])
    family.choose("25 50 75 100 1 2 3 4 5 6 7 8", 952)
    family.wait(1000)
    assert family.cards()[:4] == ["25", "50", "75", "100"]
    boxes = [family.table.bbox(f"card{place}") for place in range(14)]
    boxes += [(x - w / 2, y - h / 2, x + w / 2, y + h / 2) for x, y, w, h in family.table.seat_areas.values()]
    for place, (left, top, right, bottom) in enumerate(boxes):
        assert 0 <= left < right <= family.table.winfo_width() and 0 <= top < bottom <= family.table.winfo_height()
        for box in boxes[:place]:
            assert min(right, box[2]) - max(left, box[0]) < 4 or min(bottom, box[3]) - max(top, box[1]) < 4


def test_computers_play_a_whole_game(family):
    family.start(("Computer", "Computer, easy", "Computer, hard"), penalty_limit=4)
    answers = []
    while family.game.phase != "over":
        family.deal()
        this, computers = family.game.round, family.app.game_screen.controller.computers
        family.wait(PATIENCE_MS // FAST_FORWARD)
        assert this.knocks == sorted(computers, key=lambda one: computers[one].plan.knock)[: len(this.knocks)]
        family.wait(PAUSE_MS)
        family.wait(PAUSE_MS)
        if this.picked:
            answers.append(bool(this.outcome.verdict))
            shown = [f"answers {text}" for text in this.puzzle.solutions()] if answers[-1] else ["was bluffing"]
            assert any(f"{this.picked.name} {text}" in family.news for text in shown)
    assert (set(answers), max(family.points)) == ({True, False}, 4)


def test_a_computer_with_no_answer_tries_the_spare(family):
    family.start(("Human", "Computer, easy"), ticks=[SPARE], penalty_limit=9)
    while family.game.phase != "picking":
        if family.game.round:
            family.click("Give up")
        family.choose("1 1 1 1", 999)
        family.wait(PATIENCE_MS)
    family.type("1")
    family.wait(PAUSE_MS)
    assert family.news.startswith("Player 2 turns up the spare card")
    family.wait_until(lambda: family.game.round.outcome, PAUSE_MS)
    assert (family.news.split(" | ")[0], family.points) == ("Player 2 was bluffing", [0, 1])


def test_practice(family):
    family.practise(timer=20, face_down=1, penalty_limit=1, ticks=["Powers", "Concatenation"])
    family.choose("1 9 2 3", 27)
    family.type(" 19+2+3\n")
    assert family.news == "19+2+3 | Wrong: it makes 24, not 27. Try again."
    family.wait(7000)
    family.app.game_screen.entry.delete(0, "end")
    family.type("19+2^3\n")
    assert family.news == "19+2^3 | Right: it makes 27, in 7 s."
    family.deal()
    family.wait(20_000)
    assert family.news.startswith("Time is up")
    family.deal()
    family.click("Give up")
    assert "Solved 1 of 3" in family.texts()


def test_solutions_come_only_after_a_confirmation(family):
    family.practise()
    family.choose("1 2 3 4", 24)
    family.click("Solutions…")
    assert not isinstance(family.app.game_screen.dialog, SolutionsDialog)
    family.click("Cancel")
    solutions = Puzzle([1, 2, 3, 4], 24).solutions()
    assert family.solutions() == [f"{len(solutions)} solutions", *solutions]


def test_the_nearest_miss_and_a_caveat(family):
    family.practise()
    family.choose("1 1 1 1", 24)
    assert family.solutions() == ["There is no solution", "Nearest miss: 1 + 1 + 1 + 1 = 4, off by 20"]
    family.click("Close")
    family.click("Settings")
    family.practise(ticks=["Powers"])
    family.choose("9 9 9", 7)
    assert "There may be a nearer miss: powers of more than 30 digits were left out." in family.solutions()


def test_the_list_shows_the_caveat_of_a_search(family, monkeypatch):
    monkeypatch.setattr(BackgroundSearch, "poll", lambda _: SearchResult(("1 + 2",), "the search stopped"))
    family.practise()
    family.choose("1 2", 3)
    assert family.solutions() == ["1 solution", "The list may not be complete: the search stopped.", "1 + 2"]


def test_a_long_search_leaves_the_window_alive_and_can_be_dropped(family):
    family.practise(game="Countdown")
    family.choose("25 50 75 100 3 6", 952)
    assert family.solutions()[1:] == Puzzle([25, 50, 75, 100, 3, 6], 952, "countdown").solutions()
    family.click("Close")
    family.click("Give up")
    family.choose("1 2 3 4 5 6 7 8 9 10 25 50", 9973)
    family.click("Solutions…")
    family.click("Show them")
    assert "Searching…" in family.labelled()
    assert len(multiprocessing.active_children()) == 1
    family.type("\x1b")
    assert (family.app.game_screen.dialog, multiprocessing.active_children()) == (None, [])


def test_the_command_opens_the_window(display, monkeypatch):
    titles = []

    def look_and_close(root):
        titles.append(root.title())
        root.tk.call(root.protocol("WM_DELETE_WINDOW"))

    if display:
        monkeypatch.setenv("DISPLAY", display)
    monkeypatch.setattr(tk.Tk, "mainloop", look_and_close)
    assert (CliRunner().invoke(commands, ["play", "--seed", "3"]).exit_code, titles) == (
        0,
        ["The arithmetic card game"],
    )
    gc.collect()


@pytest.mark.skipif(sys.platform in ("win32", "darwin"), reason="other platform: these always have a display")
def test_no_display_is_one_line():
    script = "from cardsim.cli.play import play\nimport cardsim\ntry: play([])\nexcept cardsim.RunError as e: print(e)"
    bare = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
    (line,) = subprocess.check_output([sys.executable, "-c", script], env=bare, text=True).splitlines()
    assert line.startswith("the game needs a desktop, and cannot open its window: no display name")


def test_no_tk_is_one_line(monkeypatch):
    monkeypatch.setitem(sys.modules, "tkinter", None)
    error = CliRunner().invoke(commands, ["play"]).exception
    assert isinstance(error, RunError)
    assert str(error) == "the game needs Tk, which this Python lacks; on Debian or Ubuntu, install python3-tk"
