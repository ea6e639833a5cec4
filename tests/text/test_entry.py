"""An entry is read by the declaration of its key, so changing the declaration is enough to change the reading."""

import pytest

from cardsim import InputError
from cardsim.study.plain_entries import from_plain
from cardsim.text.entry import declare
from cardsim.text.keys import NUMBER, TEXT, AnyOf, Choice, Fields, Key, MappingOf, OneOrList, RealNumber, WholeNumber


def entry(value, shape):
    return declare(from_plain({"seats": value}).fields(), {"seats": Key(shape, "")})["seats"]


def test_bounds_come_from_the_declaration():
    assert entry(0, WholeNumber(0, 8)).whole_number() == 0
    assert entry("0.5", RealNumber(0, 1)).real_number() == 0.5
    with pytest.raises(InputError, match=r"^study\['seats'\]: 'seats' must be at most 8, not '9'"):
        entry(9, AnyOf(Choice(["all"]), WholeNumber(0, 8))).whole_number()
    with pytest.raises(InputError, match="from 0 to 1, not '1,5'; write decimals with a point"):
        entry("1,5", RealNumber(0, 1)).real_number()


def test_a_reader_may_replace_one_bound_and_keep_the_other():
    assert entry(8, NUMBER).whole_number(2, 8) == 8
    with pytest.raises(InputError, match="at most 0"):
        entry(1, WholeNumber(-3, 8)).whole_number(most=0)
    with pytest.raises(InputError, match="at least -3"):
        entry(-4, WholeNumber(-3, 8)).whole_number(most=0)


def test_shapes_reach_the_entries_inside_lists_and_mappings():
    shape = MappingOf(OneOrList(AnyOf(TEXT, Fields({"side": Key(Choice(["left", "right"]), "")}))))
    tables = entry({"one": {"side": "LEFT"}, "two": [{"side": "up"}, {"sied": "left"}]}, shape).fields()
    assert [item.fields()["side"].choice() for item in tables["one"].items()] == ["left"]
    wrong_word, wrong_key = tables["two"].items()
    with pytest.raises(InputError, match="unknown side 'up'; choose from left, right"):
        wrong_word.fields()["side"].choice()
    with pytest.raises(InputError, match="unknown key 'sied'; did you mean 'side'"):
        wrong_key.fields()


@pytest.mark.parametrize("method", ["choice", "whole_number", "real_number"])
def test_reading_a_key_as_what_it_does_not_declare_is_a_bug(method):
    with pytest.raises(TypeError, match="is not declared as one"):
        getattr(entry(3, TEXT), method)()
