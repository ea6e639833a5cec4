"""Each mistake gets its file, its line, the text at fault and the likely cause."""

import textwrap

import pytest

from cardsim import InputError
from cardsim.study.reading import read_study

POKER = "scenarios:\n- game: poker\n"
HOLDEM = POKER + "  players: [AsAh, KsKh]\n"
BRIDGE = "scenarios:\n- game: bridge\n"
TOO_MANY = "".join(f"    {' '.join(f'?{9 * hand + n}' for n in range(9))}\n" for hand in range(6))

MISTAKES = [
    ("", 1, "the study is empty"),
    ("just words", 1, "this is not a study"),
    ("seed: 1", 1, "needs a list of 'scenarios'"),
    ("scenarios: []", 1, "needs a list of 'scenarios'"),
    ("scenarios:\n  game: bridge", 1, "'scenarios' is a list"),
    ("scenarios: [bridge]", 1, "a scenario is a mapping"),
    ("trials: 5\n" + BRIDGE, 1, "'trials' belongs in one of the 'scenarios'"),
    ("sede: 1\n" + BRIDGE, 1, "unknown key 'sede'; did you mean 'seed'?"),
    ("seed: -1\n" + BRIDGE, 1, "'seed' must be at least 0"),
    ("defaults: {trails: 5}\n" + BRIDGE, 1, "did you mean 'trials'?"),
    (BRIDGE + "---\n" + BRIDGE, 3, "a second YAML document"),
    (BRIDGE + "  trails: 5", 3, "unknown key 'trails'; did you mean 'trials'?"),
    (BRIDGE + "  board: As", 3, "bridge has no such key"),
    (BRIDGE + "  trials: 5\n  trials: 6", 4, "duplicate key 'trials'; it is also on line 3"),
    (BRIDGE + "  name: a\n- game: bridge\n  name: a", 5, "two scenarios are named 'a'"),
    ("scenarios:\n- name: a", 2, "needs a 'game'"),
    ("scenarios:\n- gmae: poker", 2, "did you mean 'game'?"),
    ("scenarios:\n- game: brige", 2, "unknown game 'brige'; did you mean 'bridge'?"),
    (BRIDGE + "  trials: 1.5", 3, "must be a whole number"),
    (BRIDGE + "  trials: 0", 3, "at least 1"),
    (BRIDGE + "  trials: 1e30", 3, "at most"),
    (BRIDGE + "  trials: [1]", 3, "takes one value, not a list"),
    (BRIDGE + "  condition:", 3, "'condition' has no value"),
    (BRIDGE + "  time: 90", 3, "write it with a unit"),
    (BRIDGE + "  time: 1:30", 3, "'1:30' is not a length of time"),
    (BRIDGE + "  precision: 0", 3, "must be above 0"),
    (BRIDGE + "  method: quick", 3, "choose from auto, sample, exact"),
    (POKER + "  hands: ''", 3, "there are no hands here"),
    ("scenarios: [{game: bridge, predeal: south SAK, HQ2}]", 1, "'HQ2' is left over: the value needs quotes"),
    (BRIDGE + "  average:\n\tx: 5", 4, "not tabs"),
    (BRIDGE + "  average: {a: hcp(north)\n  keep: 1", 3, "left open"),
    (BRIDGE + "  average: {a: hcp(north, spades}", 3, "ends after 'hcp(north': a round bracket is left open"),
    (BRIDGE + "  condition: !hascard(north,AS) and 1", 3, "needs quotes"),
    (BRIDGE + "  condition: ! 1", 3, "for a tag: write 'not'"),
    (BRIDGE + "  condition: 1 ? 2 : 3", 3, "needs quotes"),
    (BRIDGE + "  condition: *x", 3, "refers to no earlier"),
    (BRIDGE + "  condition: \x01", 3, "control character"),
    (BRIDGE + "  by: " + "[" * 50 + "]" * 50, 3, "nested more than"),
    (BRIDGE + "  condition: " + "(" * 50_000 + "1" + ")" * 50_000, 3, "nested too deeply"),
    (BRIDGE + "  condition: hpc(north) > 5", 3, "unknown function 'hpc'; did you mean 'hcp'?"),
    (
        BRIDGE + "  define: {flat: 1}\n  condition: |\n    1 and\n    falt",
        6,
        "unknown name 'falt'; did you mean 'flat'?",
    ),
    (BRIDGE + "  condition: >\n    1 and\n    1 and\n    falt", 6, "unknown name 'falt'"),
    (BRIDGE + "  condition: 1 and\n    1 and\n    falt and\n    1", 5, "unknown name 'falt'"),
    (BRIDGE + "  define: {notMajor: 1}\n  condition: not Major", 4, "'Major'; did you mean 'notMajor'?"),
    (BRIDGE + "  condition: hcp(nort) > 5", 3, "'nort' is not a seat or a side; did you mean 'north'?"),
    (BRIDGE + "  condition: hcp(north) = 5", 3, "to compare, write =="),
    (BRIDGE + "  condition: hcp(north) > 12.5e-30", 3, "'12.5e-30' is too large or too fine"),
    (BRIDGE + "  condition: (hcp(north) > 5", 3, "this bracket is never closed"),
    (BRIDGE + "  condition: hcp(north) >", 3, "but the text ends here"),
    (BRIDGE + "  condition: hcp > 5", 3, "needs arguments"),
    (BRIDGE + "  condition: north > 5", 3, "is not a number"),
    (BRIDGE + "  condition: spades(north, south)", 3, "wrong number of arguments"),
    (BRIDGE + "  condition: hascard(north, SA)", 3, "'SA' is not a card"),
    (BRIDGE + "  condition: hcp(north) / 0", 3, "always divides by zero"),
    (BRIDGE + "  condition: shape(north, any 4433)", 3, "the shape '4433' is impossible: it has 14 cards"),
    (BRIDGE + "  condition: shape(north, 77xx)", 3, "impossible"),
    (BRIDGE + "  condition: shape(north, 433)", 3, "'433' is not a shape"),
    (BRIDGE + "  condition: shape(north, 4333 +)", 3, "a shape must follow '+'"),
    (BRIDGE + "  condition: shape(north, 4333 - any 4333)", 3, "no hand has the shape"),
    (BRIDGE + "  define: {a: b, b: a}", 3, "'a' is defined in terms of itself"),
    (BRIDGE + "  define: {north: 1}", 3, "already has a meaning"),
    (BRIDGE + "  define: {unused: oops}", 3, "unknown name 'oops'"),
    (BRIDGE + "  by: hcp(north)", 3, "nothing to split"),
    (BRIDGE + "  frequency: {a: [1, 2, 3]}", 3, "one expression or two"),
    (BRIDGE + "  frequency: {a: {of: 1, from: 3}}", 3, "lacks 'to'"),
    (BRIDGE + "  frequency: {a: {of: 1, from: 3, to: 2}}", 3, "'to' must be at least 3"),
    (BRIDGE + "  frequency: {a: {of: 1, from: 0, to: 1e9}}", 3, "is the most"),
    (BRIDGE + "  frequency: {of: hcp(north), from: 0, to: 9}", 3, "needs a label"),
    (BRIDGE + "  predeal: south SAK north SA", 3, "gives the ace of spades twice"),
    (BRIDGE + "  predeal: south SAKQJT98765432, H2", 3, "more than 13 cards"),
    (BRIDGE + "  predeal: SAK", 3, "needs a seat"),
    (BRIDGE + "  predeal: south AKS", 3, "neither a seat nor a holding"),
    (BRIDGE + "  pointcount: " + "1 " * 14, 3, "only 13 ranks"),
    (BRIDGE + "  condition: ${x}", 3, "names no sweep"),
    (BRIDGE + "  sweep: {count: [1]}", 3, "a column of that name"),
    (BRIDGE + "  sweep: {x: []}", 3, "has no values"),
    (BRIDGE + "  sweep: {x: [1, 1]}", 3, "twice"),
    (BRIDGE + "  sweep: {x: [[1, 2]]}\n  condition: 1 + ${x}", 4, "not a single value"),
    (BRIDGE + "  sweep: {x: [1]}\n  by: [(${x}, 1]", 4, "needs quotes"),
    (BRIDGE + "  sweep: {x: [1, oops]}\n  condition: 1 + ${x}", 4, "in the sweep, at [x=oops]"),
    (BRIDGE + "  sweep: {" + ", ".join(f"x{n}: [1, 2]" for n in range(40)) + "}", 3, "more than 10,000,000 scenarios"),
    (POKER, 2, "needs 'players', 'hands' or 'file'"),
    (HOLDEM + "  hands: As", 4, "both give the hands"),
    (HOLDEM + "  board: Kc Kc 6c", 4, "board 'Kc Kc 6c' has the king of clubs twice"),
    (HOLDEM + "  dead: Ks", 4, "the king of spades, which is already in hand 'KsKh'"),
    (HOLDEM + "  board: 2c 3c 4c 5c 6c 7c", 4, "has 6 cards"),
    (HOLDEM + "  board: 2c 1h", 4, "'1h' in '2c 1h' is not a card"),
    (HOLDEM + "  condition: rank(p3) > 1", 4, "'p3' is not a player here"),
    (HOLDEM + "  condition: rank(p1) > flsh", 4, "did you mean 'FLUSH'?"),
    (POKER + "  players: [AsAh]", 3, "a list of two or more"),
    (POKER + "  players: [AsAh, 22:50]", 3, "the weight of '22:50' is too large"),
    (POKER + "  players: [AsAh, randm]", 3, "did you mean 'random'?"),
    (POKER + "  players: [AsAh, KsKhKd]", 3, "has 3 cards"),
    (POKER + "  hands: |\n    As Ah 2c 3c 4c\n\n    Ks Kh ?1 ?2 ?1", 6, "has ?1 twice"),
    (POKER + "  hands: |\n    As Ah 2c 3c", 4, "has 4 cards"),
    (POKER + "  hands: |\n    As Ah 2c 3c ?", 4, "needs a number"),
    (POKER + "  hands:\n    As Ah 2c 3c 4c\n    Ks Kh 2c 3c 4c", 4, "start them with 'hands: |'"),
    (POKER + "  hands: |\n" + TOO_MANY, 4, "too few cards are left: the hands need 54 more, and the deck has 52"),
    (POKER + "  file: missing.txt", 3, "missing.txt': No such file"),
]


@pytest.mark.parametrize(("study", "line", "words"), MISTAKES, ids=[words for _, _, words in MISTAKES])
def test_a_mistake_is_explained(write, study, line, words):
    path = write(study)
    with pytest.raises(InputError) as raised:
        read_study(path)
    assert str(raised.value).startswith(f"{path}:{line}: ")
    assert words in str(raised.value)


def test_a_mistake_in_an_expression_is_underlined(write):
    with pytest.raises(InputError) as raised:
        read_study(write(BRIDGE + "  condition: hcp(north) > 5 and falt"))
    assert textwrap.dedent(str(raised.value).partition("\n")[2]) == "hcp(north) > 5 and falt\n                   ^^^^"


def test_a_mistake_in_a_named_file_gives_that_files_line(write):
    hands = write("# two hands\nAs Ah 2c 3c 4c\nKs Kh 2c 3c Kh\n", "hands.txt")
    with pytest.raises(InputError, match=f"^{hands}:3: .* king of hearts twice"):
        read_study(write(POKER + "  file: hands.txt"))


def test_a_mistake_in_a_dict_gives_its_path():
    with pytest.raises(InputError, match=r"^study\['scenarios'\]\[0\]\['trials'\]: "):
        read_study({"scenarios": [{"game": "bridge", "trials": True}]})


def test_aliases_cannot_blow_up(write):
    levels = "".join(f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 10)}]\n" for n in range(12))
    with pytest.raises(InputError, match="the aliases expand"):
        read_study(write("a0: &a0 x\n" + levels))
