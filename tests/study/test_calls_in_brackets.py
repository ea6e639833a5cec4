"""Inside `[ ]` or `{ }`, a comma within round brackets does not end a value."""

from unittest import mock

import hypothesis
import pytest
from hypothesis import strategies as st

from cardsim import InputError
from cardsim.study import yaml_repair
from cardsim.study.plain_entries import to_plain
from cardsim.study.reading import read_study
from cardsim.study.yaml_entries import read_yaml
from cardsim.text.located import Source, Text
from tests.study.test_fuzz import fuzz


def parsed(text):
    return to_plain(read_yaml(Text.of(Source(text, "study"))))


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("{of: min(a, b), where: between(f(n), 12, 14)}", {"of": "min(a, b)", "where": "between(f(n), 12, 14)"}),
        ("{f(a, b): a + b, g(c,d): 1}", {"f(a, b)": "a + b", "g(c,d)": "1"}),
        ("{<<: {x: 1}, f(a, b): 2}", {"x": "1", "f(a, b)": "2"}),
        ("[f(a, b) + g(c, d) , (e), 'h(i, j)', 2]", ["f(a, b) + g(c, d)", "(e)", "h(i, j)", "2"]),
        ('[f(p1, "22") == it\'s, max(1, !b), f(p1, *)]', ['f(p1, "22") == it\'s', "max(1, !b)", "f(p1, *)"]),
        ("[a +\n  f(b,\n  c) +\n  d  # g(e, f)\n  , &x h(1,000), *x]", ["a + f(b, c) + d", "h(1,000)", "h(1,000)"]),
        ("a: f(b, c)\nd: |\n  [f(b, c)]\ne: [f(b, c)]", {"a": "f(b, c)", "d": "[f(b, c)]\n", "e": ["f(b, c)"]}),
        ("a:\n\t- {b: f(c, d)}", {"a": [{"b": "f(c, d)"}]}),
    ],
)
def test_a_call_is_one_value(text, meant):
    assert parsed(text) == meant


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("{(AA,KK),QQ}", "{(AA, KK), QQ}"),
        ("{f(a: 1, b): 2}", {"f(a": "1", "b)": "2"}),
        ("a: b\n  [f(c, d)]", {"a": "b [f(c, d)]"}),
    ],
)
def test_what_is_sound_as_it_stands_keeps_its_meaning(text, meant):
    assert parsed(text) == meant


@pytest.mark.parametrize("text", ["[f(a, b]", "{of: f(a, b, where: g(c))}", "[{a: f(b, c}, d)]", "[f(a, # b)\n c]"])
def test_a_bracket_that_is_left_open_swallows_nothing(text):
    with pytest.raises(InputError, match=r"study:1: .* a round bracket is left open"):
        parsed(text)


def test_a_later_mistake_keeps_its_line(write):
    study = "scenarios:\n- game: bridge\n  average: {a: min(1,\n    2),\n    b: max(1, hpc(north))}"
    with pytest.raises(InputError, match=r":5: .*hpc"):
        read_study(write(study))


@pytest.mark.parametrize("piece", ["(,", "(a,\n", "a\n", "(a, b),"])
def test_no_text_is_searched_twice(piece):
    searched, value_end = [], yaml_repair._value_end

    def counted(content, start):
        end, has_call = value_end(content, start)
        searched.append(end - start)
        return end, has_call

    text = f"[{piece * 2000}(,]"
    with mock.patch.object(yaml_repair, "_value_end", counted), pytest.raises(InputError):
        parsed(text)
    assert 0 < sum(searched) <= len(text)


CALLS = st.recursive(
    st.sampled_from(["a", "1", "0.5", "100", "b + c", "x == it's", 'y != "22"', "é"]),
    lambda inner: st.builds(
        lambda before, comma, items, after: f"{before}({comma.join(items)}){after}",
        st.sampled_from(["f", "", "1 - g"]),
        st.sampled_from([",", ", "]),
        st.lists(inner, min_size=1, max_size=3),
        st.sampled_from(["", " * 2"]),
    ),
    max_leaves=6,
)


@fuzz
@hypothesis.given(CALLS, CALLS, CALLS)
def test_any_calls_come_back_as_written(key, first, second):
    text = f"- {{{key}: [{first}, {second}]}}\n- {{x: {first}, {key}: {second}}}"
    assert parsed(text) == [{key: [first, second]}, {"x": first, key: second}]
