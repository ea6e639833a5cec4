"""Whatever the text, each reader gives a result or an `InputError` that says where. CARDSIM_FUZZ=100 tries more."""

import os
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardsim import InputError
from cardsim.games.bridge.deal_files import read_deals
from cardsim.games.bridge.functions.rich_shapes import read_rich_shapes
from cardsim.games.bridge.functions.shapes import SHAPES
from cardsim.games.bridge.script.statements import read_script
from cardsim.runs.dealer import Flags, ScriptRun
from cardsim.text.located import Source, Text
from tests.games.bridge.deal_files.test_deal_files import WRITTEN
from tests.games.bridge.test_as_typed import FILES, SCRIPT
from tests.oracles import expressions, libraries
from tests.support import planned

EXAMPLES = 60 * int(os.environ.get("CARDSIM_FUZZ", "1"))
NEWER_SCRIPT = r"""title "a" startboard 3 dealer east vulnerable both altcount 2 1 1.5 predeal spades(west) == 3
r = rnd(9) /* c */ ltc($0) < 6.5 ? imps(score(nv, x3Nx, r)) / r : not -r % 2
action printes("a", r, \n), csvrpt(NS, trix(north), parcontract), bktfreq (r, 0, 9, 2), export(EW), print(north),
  evalcontract(NS, z3N, vul)"""
PARAMETERS_SCRIPT = """flat(seat) = shape(seat, any 4333) fit(suit, n) = suit(north) + suit(south) >= n
twice(f, x) = f(f(x))
condition flat($0) and fit(spades, min(8, twice(abs, -9))) or between(ltc(east), 4.5, max(1, 700))"""
INCLUDING_SCRIPT = 'include "bids.dlr" include "./bids.dlr" condition pattern(north) == 4432 and fit(hearts)'
INCLUDED = 'include "lengths.dlr" fit(suit) = suit(NS) >= enough action frequency (pattern($0), 4333, 5332)'
FRAGMENTS = [
    *("include", '"bids.dlr"', '"file"'),
    *re.findall(r"\w+|\S", SCRIPT + NEWER_SCRIPT + PARAMETERS_SCRIPT + FILES["PBN"]),
    *" \n\t\xa0\u200b\ufe0f\x1a“”\u2013≥♠♥²٣\u017f\u212a\uff11{};_",
    *(
        "|",
        "md|",
        "%7C",
        "%",
        "&n=",
        "http://",
        "/*",
        "*/",
        "//",
        "$9",
        "1e9",
        "1e999",
        "1,000",
        "10M",
        "1_",
        "1.",
        ".5",
        "1e",
        "10h",
        "2147483648",
        "9" * 5000,
    ),
]
fragments = st.lists(st.sampled_from(FRAGMENTS) | st.characters(), max_size=3).map("".join)


@st.composite
def mutants(draw, *originals):
    """One of some texts, with a few stretches replaced."""
    parts = re.findall(r"(?s)\w+|.", draw(st.sampled_from(originals)))
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(parts)))
        parts[start : start + draw(st.sampled_from([0, 1, 1, 2, 9]))] = [draw(fragments)]
    return "".join(parts)


def read_script_and_plan(text):
    return ScriptRun(read_script(Text.of(Source(text, "file")), {0: "west"}), Flags())


def read_files_and_plan(texts):
    files = dict(zip(("file", "bids.dlr", "lengths.dlr"), texts, strict=True))

    def read(path, at):
        if path not in files:
            raise at.error("there is no such file")
        return Text.of(Source(files[path], path))

    script = read_script(Text.of(Source(files["file"], "file")), {0: "west"}, read)
    return ScriptRun(script, Flags()) and read_script_and_plan(script.flattened)


READERS = {
    "including script": (
        read_files_and_plan,
        st.tuples(mutants(INCLUDING_SCRIPT), st.just(INCLUDED), st.just("enough = 8")),
    ),
    "included script": (
        read_files_and_plan,
        st.tuples(st.just(INCLUDING_SCRIPT), mutants(INCLUDED), mutants("enough = 8")),
    ),
    "script": (read_script_and_plan, mutants(SCRIPT, NEWER_SCRIPT)),
    "script with parameters": (read_script_and_plan, mutants(PARAMETERS_SCRIPT)),
    "deals": (lambda text: read_deals(Text.of(Source(text, "file"))), mutants(*FILES.values())),
    "other deals": (lambda text: read_deals(Text.of(Source(text, "file"))), mutants(*WRITTEN.values())),
    "solved deals": (
        lambda text: read_deals(Text.of(Source(text, "file"))),
        mutants(libraries.gib(libraries.random_deals(2)), libraries.listed(libraries.random_deals(2))),
    ),
    "expression": (
        lambda text: planned(game="bridge", average={"a": text}),
        mutants("hascard(north, A♠) ? imps(-1_000) / rnd(3) : shape(east, any 4333) + shape{west, 5+M[2-4]x(x):s>h}"),
    ),
    "pointcount": (
        lambda text: planned(game="bridge", pointcount=text, condition="hcp(north) > 9.5"),
        mutants("4 2.8 1.8 1 0.4"),
    ),
    "predeal": (
        lambda text: planned(game="bridge", predeal=text),
        mutants("south SAK10, HQ2 north ♦ A 10 ♣ - spades(east) == 4", "west AKx.-.Qxx.10 east SxxHK north Cx"),
    ),
}


@pytest.mark.parametrize(("read", "texts"), READERS.values(), ids=READERS)
@settings(max_examples=EXAMPLES)
@given(data=st.data())
def test_a_result_or_a_located_error(read, texts, data):
    try:
        outcome = read(data.draw(texts))
    except InputError as error:
        outcome = re.match(r"\S+: \S", str(error))
    assert outcome


def test_the_scripts_are_sound_before_they_are_mutated():
    assert read_files_and_plan([INCLUDING_SCRIPT, INCLUDED, "enough = 8"])
    assert read_script_and_plan(PARAMETERS_SCRIPT)


tests_of_shapes = st.recursive(
    st.sampled_from("shdc") | st.integers(-3, 5) | st.just(2**31 - 1),
    lambda tree: (
        st.tuples(st.sampled_from([sign for sign in expressions.LEVELS if sign != "?"]), tree, tree)
        | st.tuples(st.sampled_from(["not", "-"]), tree)
        | st.tuples(st.just("?"), tree, tree, tree)
    ),
    max_leaves=6,
)


@settings(max_examples=EXAMPLES)
@given(tests_of_shapes)
def test_the_test_of_a_shape_agrees_with_the_plain_interpreter(tree):
    test = re.sub(r" *([-+]) *", r"\1", expressions.write(tree))
    try:
        expected = {
            one for one in SHAPES if one[0] == 4 and expressions.evaluate(tree, dict(zip("shdc", one, strict=True)))
        }
    except ZeroDivisionError:
        expected = set()
    try:
        found = read_rich_shapes(Text.of(Source(f"4xxx:{test}", "file")))
    except InputError:
        found = set()
    assert found == expected
