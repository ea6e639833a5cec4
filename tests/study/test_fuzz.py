"""Whatever is typed, the outcome is a result or an `InputError`. `CARDSIM_FUZZ=100` tries a hundred times as much."""

import contextlib
import os
import random
import re

import hypothesis
import pandas as pd
import pytest
from hypothesis import strategies as st

from cardsim import InputError, Puzzle, Rules, equities, equity
from cardsim.games.arithmetic.rules.ruleset import OPERATIONS
from cardsim.study.plain_entries import to_plain
from cardsim.study.reading import read_study, restore_study
from cardsim.study.yaml_entries import read_yaml
from cardsim.text.located import Source, Text, decode, plain
from tests.support import ROOT, SAMPLES, planned

EFFORT = int(os.environ.get("CARDSIM_FUZZ", "1"))
fuzz = hypothesis.settings(max_examples=30 * EFFORT, suppress_health_check=list(hypothesis.HealthCheck))

ODD = [
    *" \t\n\xa0\u200b\ufe0f\u2013\u2018\u2019\u201c\u201d\uff1a\u2028\x85\u212a\u017f\u0663\xb2\0\x1a\\é",
    "9" * 5000,
]
CARDS = [*"AKQT092shdcH♠♡?,;#/", "10", "As", "Kh", "?1", "2c 3c 4c", *"x._[]{}'"]
RANGES = [*CARDS, *"+-:@%![](){}*$xyROo.", "AA", "AKs", "0.5", "50", "[50]", "[/50]", "$ds", "$B", "top", "1e-9", "15%"]
RANGES += ["??", "..", "any", "[TT-77]", "[Kx-]", "JhJs", "$op", "monker:"]
MONKER = [*"()[]AKQ0@:,;#", "AA", "(AK)", "(2A)", "AsKh", "\n", "\n1.0;", "\n0.5;-3.0\n", "50", "1E-4"]
SUMS = [*"0123456789+-*/^()=,.x:eEkMsmh_%", "..", "to", "root(", "**", "1e999", "000", "none", "card", "add", "cycle"]
YAML = [*"-:[]{},'\"#|>?!%&*~", ": ", "- ", "\n  ", "&a ", "*a", "<<: ", "---\n", "${x}", "1,000", "null", "a", "```"]
YAML += ["(", ")", "f(a, b)"]


def texts(pieces):
    return st.lists(st.sampled_from(pieces * 3 + ODD), max_size=9).map("".join)


def attempt(read, *arguments, **keys):
    """The result; or None, after a message that is fit to print."""
    try:
        return read(*arguments, **keys)
    except InputError as error:
        message = str(error)
    assert 0 < len(message.encode()) < 3000
    assert not re.search("[\0-\t\v-\x1f]", message)
    return None


def mutated(rng, text, pieces):
    for _ in range(rng.randint(1, 3)):
        at, other = rng.randrange(len(text) + 1), rng.randrange(len(text) + 1)
        new = rng.choice([rng.choice(pieces), rng.choice(ODD), "", text[other : other + rng.randrange(30)]])
        text = text[:at] + new + text[at + rng.choice([0, 0, 1, 1, 5]) :]
    return text


@fuzz
@hypothesis.given(st.binary(max_size=20), texts(YAML))
def test_decoding(raw, text):
    with contextlib.suppress(ValueError):
        assert not set(decode(raw)) & set("\r\0")
    assert len(plain(text)) == len(text)


@fuzz
@hypothesis.given(texts([*RANGES, "K72", "K72r", "A**ss", "m"]), texts(CARDS), texts(SUMS))
def test_boards_stakes_and_written_hands(pattern, cards, number):
    table = {"game": "poker", "players": ["AsAh", "random"]}
    attempt(planned, **table, board=pattern)
    attempt(planned, **table, condition=f"in_range(turn, {pattern})")
    attempt(planned, **table, boards=[cards, ""], condition=f"strength(p1) > hand({cards})")
    attempt(planned, **table, boards=number)
    attempt(planned, **table, stacks=[number, 5], pot=number)


@fuzz
@hypothesis.given(texts(YAML))
def test_yaml(text):
    attempt(read_yaml, Text.of(Source(text, "study")))


@fuzz
@hypothesis.given(texts(YAML).map(lambda text: re.sub("[\0-\x1f\x85\u2028]", "", text[:100])))
def test_a_quoted_value_is_never_repaired(text):
    written = "'" + text.replace("'", "''") + "'"
    document = read_yaml(Text.of(Source(f"- {written}\n- {{{written}: [{written}]}}", "study")))
    assert to_plain(document) == [text, {text: [text]}]


@fuzz
@hypothesis.given(texts(RANGES), st.sampled_from(["holdem", "short_deck", "omaha", "razz"]))
def test_ranges(text, variant):
    attempt(planned, game="poker", variant=variant, players=[text, "random"])


@fuzz
@hypothesis.given(texts(MONKER), st.sampled_from(["holdem", "short_deck", "omaha"]))
def test_monkers_notation(text, variant):
    attempt(planned, game="poker", variant=variant, players=[f"monker:{text}", "random"])


@fuzz
@hypothesis.given(texts(CARDS), st.sampled_from(["board", "dead", "hands"]))
def test_cards(text, key):
    attempt(planned, game="poker", **{key: text}, **({} if key == "hands" else {"players": ["AA", "*"]}))


@fuzz
@hypothesis.given(
    st.lists(texts(CARDS), min_size=3, max_size=3), st.sampled_from(["holdem", "omaha"]), st.integers(0, 2)
)
def test_cells_of_spots(cells, variant, column):
    """The reader for whole columns agrees with the one for scenarios."""
    sound = {"holdem": ["7d7c", "6d6c", "8d 8c 5d"], "omaha": ["7d7c3d3h", "6d6c4d4h", "8d 8c 5d"]}[variant]
    rows = [[cell if place == column else sound[place] for place in range(3)] for cell in cells]
    options = {"variant": variant, "precision": 0.05, "seed": 1}
    found = equities(pd.DataFrame(rows, columns=["hero", "villain", "board"]), errors="coerce", **options)
    for (*players, board), (_, row) in zip(rows, found.iterrows(), strict=True):
        alone = attempt(equity, *players, board=board, **options)
        assert (alone is None) == pd.isna(row["method"])
        if alone is not None and alone["exact"].notna().all():
            assert row["equity_1"] == alone["equity"][0]


@fuzz
@hypothesis.given(texts(SUMS))
def test_numbers_and_arithmetic(text):
    for key in ("trials", "precision", "time", "values", "target", "operands", "operations"):
        attempt(planned, game="arithmetic", **{"cards": 2, key: text})
    for key in ("timer", "barred"):
        attempt(planned, game="knock", cards=2, **{key: text})
    assert Puzzle([1, 2, 3, 9], 24, Rules(OPERATIONS)).check(text).reason


@fuzz
@hypothesis.given(texts([*CARDS, *"[]()'-=+", " to ", "1k"]))
def test_arithmetic_cards(text):
    for key in ("values", "target", "operands"):
        attempt(planned, game="arithmetic", **{key: text})
    attempt(Puzzle, text, 24, "twenty_four")
    attempt(Puzzle, [1], text)
    assert Puzzle([1, 2, 10, 13], 24, Rules(OPERATIONS)).check(text).reason


@fuzz
@hypothesis.given(
    st.sampled_from(["poker", "arithmetic", "knock"]),
    st.dictionaries(
        st.sampled_from(["players", "values", "barred", "sweep", "define", "frequency", "by", "name", "file", "board"]),
        st.recursive(
            st.none() | st.integers() | st.floats() | st.binary() | st.sampled_from(["", "AA", "${x}", "\ud800"]),
            lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["x", "of", 1, None]), inner),
            max_leaves=5,
        ),
        max_size=3,
    ),
)
def test_dicts(game, keys):
    attempt(planned, game=game, **keys)


STUDIES = {
    **{name: (ROOT / "configs" / f"{name}.yaml").read_text(encoding="utf-8") for name in ("demo", "fairness")},
    **{path.parent.name + path.stem: path.read_text(encoding="utf-8") for path in ROOT.glob("src/**/*starter.yaml")},
    "notes": "title: Fits\nnote: |\n  a\n  b\nscenarios:\n- game: bridge\n  note: at ${x}\n  sweep: {x: [1, [2, 3]]}\n",
}


@pytest.mark.parametrize("name", sorted(STUDIES))
def test_mutated_studies(write, name):
    rng, clean = random.Random(name), re.sub(r"(?m)^ *#.*\n", "", STUDIES[name])
    write((ROOT / "configs" / "three_hands.txt").read_bytes(), "three_hands.txt")
    for _ in range(5 * EFFORT):
        if study := attempt(read_study, write(mutated(rng, clean, YAML + RANGES + SUMS))):
            assert restore_study(study.source, study.files).identity == study.identity


MEASURES = """scenarios:
- game: bridge
  define:
    length(seat, suit): suit(seat)
    band(seat):
      weak: hcp(seat) < 9.5
      1NT: between(hcp(seat), 15, 17)
      very strong: else
  condition: band(south) != "very strong" and length(north, spades) > 0.5
  by: {band: band(north)}
  average:
    a: {of: 1.5 * hcp(north) / (1 + tens(north)), where: band(east) >= 1NT}
  frequency:
    f: [{of: cccc(north) / 100.0, from: 0.5, to: 20, width: 2.5}, {of: abs(hcp(west) - 9) % 1.5, width: 1}]
  compare:
    c: {of: {x: 'min(hcp(north), 7.25)', y: -3}, where: aces(west)}
"""
NUMBERS = ["0", "1", "-7", "0.0", "0.5", "2.75", "1e-9", "1e-18", "2147483647", "40000.001", "999999999999999999.0"]
WORDS = [*NUMBERS, *'(),"/%', "of", "where", "width", "else", "weak", "band", "length", "min", "seat", "null", "{}"]


def test_mutated_measures(write):
    rng, parts = random.Random(1), re.findall(r"(?s)[\w.]+|.", MEASURES)
    assert not read_study(write(MEASURES)).warnings
    words = [place for place, part in enumerate(parts) if part[0].isalnum()]
    for _ in range(60 * EFFORT):
        place = rng.choice(words)
        attempt(read_study, write("".join([*parts[:place], rng.choice(WORDS), *parts[place + 1 :]])))
        attempt(read_study, write(mutated(rng, MEASURES, WORDS)))


expressions = st.recursive(
    st.sampled_from([*NUMBERS, "hcp(north)", "cccc(south)", "rnd(9)", "band", "weak", '"other"', "north", "twice"]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            [f"({{}} {sign} {{}})" for sign in ("+", "-", "*", "/", "%", "<", "==", "and", "or")]
            + ["-{}", "abs({})", "imps({})", "twice({})", "min({}, {})", "apply({}, {})", "between({}, {}, {})"]
            + ["({} ? {} : {})"]
        ),
        *[inner] * 3,
    ),
    max_leaves=7,
)


@fuzz
@hypothesis.given(expressions, expressions, st.sampled_from(NUMBERS))
def test_expressions_with_decimals_labels_and_parameters(a, b, width):
    define = {"band": {"weak": "hcp(north) < 9"}, "twice(x)": "x + x", "apply(f, x)": "f(x)"}
    for keys in (
        {"condition": a, "trials": 1e9},
        {"average": {"m": {"of": a, "where": b}}, "by": b, "keep": 1},
        {"frequency": {"m": {"of": a, "width": width}}, "method": "auto"},
        {"compare": {"m": {"a": a, "b": b, "c": width}}},
    ):
        attempt(planned, game="bridge", define=define, **keys)


def test_mutated_course_files():
    rng, paths = random.Random(1), [ROOT / "configs" / "three_hands.txt", *sorted(SAMPLES.glob("course-poker/*.txt"))]
    for _ in range(100 * EFFORT):
        attempt(planned, game="poker", hands=mutated(rng, rng.choice(paths).read_text(encoding="utf-8"), CARDS))
