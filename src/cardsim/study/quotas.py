"""Read and plan quotas: `keep: {each: 4}` and `keep: {weak: 2, strong: 6}`.

Each group becomes a scenario of its own, whose condition also has the group's test. So its deals are uniform, and a
game that can draw a rare condition directly does the same for a rare group.
"""

import dataclasses
import itertools
import math
from collections.abc import Collection, Sequence
from fractions import Fraction
from typing import NamedTuple

from cardsim.errors import plural, quote
from cardsim.model.digest import digest
from cardsim.model.program import BLOCK_DEALS
from cardsim.model.scales import CATEGORY
from cardsim.model.scenario import Limits, Quota, Quotas, Scenario
from cardsim.query.compiling.direct_sampling import plan_sampling
from cardsim.query.compiling.graph import tested_range
from cardsim.query.compiling.labels import find_label
from cardsim.query.compiling.measures import plain_axis
from cardsim.query.compiling.planning import BoundQuestions
from cardsim.query.compiling.terms import Term
from cardsim.query.parsing.syntax import Chain, Name, Node, Number
from cardsim.query.questions import Expression, spelling, text_of
from cardsim.text.entry import MAX_COUNT, Entry, exact_number
from cardsim.text.located import Text
from cardsim.text.warnings import collect_warnings

EACH = "each"
MAX_GROUPS = 500
MAX_DEALS = 1_000_000
"""The most deals in all of a scenario's quotas. They are mixed in memory."""
PATIENCE, SOLVER_PATIENCE = 10**8, 10**5
"""A group is given up once so many deals have been drawn for it with no match; fewer if it needs a solver."""

_Group = tuple[int, ...]
"""The integer that each expression of `by` has in one group."""


class _Wanted(NamedTuple):
    deals: int
    at: Text
    optional: bool


def plan_group(
    bound: BoundQuestions,
    tests: Sequence[Expression],
    count: int,
    trials: int | None,
    *,
    game: str,
    kept_measures: Collection[str],
) -> Scenario:
    """Plan the scenario that finds `count` of the matches that also pass some tests.

    Args:
        bound: The questions of the whole scenario.
        tests: What makes a match one of the group's.
        count: How many to find.
        trials: The most deals to draw. Those that direct sampling passes over do not count.
        game: The game's name.
        kept_measures: The kinds of measure to store with the deals. With none, the deals are not kept.
    """
    questions = dataclasses.replace(bound.questions, conditions=[*bound.questions.conditions, *tests])
    with collect_warnings(logged=False):  # they were given for the whole scenario
        plan = plan_sampling(BoundQuestions(bound.graph, bound.dealing, questions), MAX_COUNT, kept_measures)
    # It draws directly from its first deal on, so its work is not that of a scenario with the same condition.
    fingerprint, deals_fingerprint = (digest(one, "quota") for one in (plan.fingerprint, plan.deals_fingerprint))
    plan = dataclasses.replace(plan, fingerprint=fingerprint, deals_fingerprint=deals_fingerprint, plain_deals=0)
    deals_per_draw = max(1, plan.program_at(0).block_deals // BLOCK_DEALS)
    most = min((trials or (SOLVER_PATIENCE if plan.program.slow else PATIENCE)) * deals_per_draw, MAX_COUNT)
    limits, patience = Limits(trials and most, count), None if trials or plan.size else most
    return Scenario("", game, plan, limits, keep=count if kept_measures else 0, stands_for=0, patience=patience)


def plan_quotas(entry: Entry, bound: BoundQuestions, limits: Limits, game: str, *, alone: bool) -> Quotas:
    """Plan the groups that a `keep` asks for. `alone` says that the scenario has no other limit."""
    if not bound.groups:
        raise entry.key.error("'keep' has a number for each group, but there are no groups: add 'by'")
    for expression, term in zip(bound.questions.by, bound.groups, strict=True):
        if term.last_draw:
            text = text_of(expression)
            raise text.error(f"{text.quoted} has a 'rnd', so it cannot have quotas: groups must follow from the cards")
    axes, quotas = list(map(plain_axis, bound.groups)), list[Quota]()
    for group, (count, at, optional) in sorted(_wanted(entry, bound).items()):
        label = ", ".join(axis.label(key) for axis, key in zip(axes, group, strict=True))
        tests = [_test(bound, place, key, at) for place, key in enumerate(group)]
        kinds = ("average", "frequency", "compare")
        scenario = plan_group(bound, tests, count, limits.trials, game=game, kept_measures=kinds)
        if scenario.plan.always is not False:
            quotas.append(Quota(label, scenario, optional))
        elif not optional:
            raise at.error(cannot_occur(label, scenario))
    if not quotas:
        raise entry.error("'keep' asks for no deal that can occur")
    if (total := sum(quota.scenario.keep for quota in quotas)) > MAX_DEALS:
        raise entry.error(f"these quotas come to {total:,} deals, and {MAX_DEALS:,} is the most")
    return Quotas(tuple(quotas), alone)


def cannot_occur(label: str, group: Scenario) -> str:
    """The message for a group that planning has ruled out."""
    reason = group.plan.caveat if group.plan.direct_program else None
    return f"the group {quote(label)} cannot occur" + (f": {reason}" if reason else "")


def _wanted(entry: Entry, bound: BoundQuestions) -> dict[_Group, _Wanted]:
    """The groups that are to have deals. A number of a group's own replaces that of `each`."""
    fields, wanted = dict(entry.fields()), dict[_Group, _Wanted]()
    first = bound.groups[0]
    is_a_label = len(bound.groups) == 1 and first.labels and EACH in first.labels.positions
    each = None if is_a_label else fields.pop(EACH, None)
    for field in fields.values():
        if (group := _read_group(field.key, bound)) in wanted:
            raise field.key.error(f"{field.key.quoted} and {wanted[group].at.quoted} are the same group")
        wanted[group] = _Wanted(field.whole_number(), field.key, optional=False)
    if each and (count := each.whole_number()):
        spans = [_span(term, bound) for term in bound.groups]
        if (size := math.prod(max(0, span.stop - span.start) for span in spans)) > MAX_GROUPS:
            advice = "list the groups, narrow the condition, or use a category"
            raise each.key.error(f"'by' may have {size:,} values, and quotas take {MAX_GROUPS} at most: {advice}")
        named = _written_labels(first) if len(spans) == 1 else 0
        for group in itertools.product(*spans):
            wanted.setdefault(group, _Wanted(count, each.key, optional=not 0 <= group[0] < named))
    if len(wanted) > MAX_GROUPS:
        raise entry.error(f"'keep' has {len(wanted):,} groups, and {MAX_GROUPS} is the most")
    return {group: one for group, one in wanted.items() if one.deals}


def _written_labels(term: Term) -> int:
    """How many of a value's labels the user wrote. They come first."""
    return len(term.category[0]) if term.category else 0


def _span(term: Term, bound: BoundQuestions) -> range:
    """The integers that an expression of `by` may have, as far as simple tests in the condition say."""
    if term.labels and term.labels.kind == CATEGORY:
        return range(len(term.labels.labels))
    low, high = term.value.low, term.value.high
    for least, greatest in filter(None, (tested_range(part.value, term.value) for part in bound.required)):
        low, high = max(low, least), min(high, greatest)
    return range(low, high + 1)


def _read_group(key: Text, bound: BoundQuestions) -> _Group:
    """Read a group as the tables write it: `weak`, `12`, or with several expressions `weak, 5`."""
    terms = bound.groups
    parts = key.value.split(",") if len(terms) > 1 else [key.value]
    if len(parts) != len(terms):
        needs = f"{plural(len(terms), 'value')} with commas between them, one for each expression of 'by'"
        raise key.error(f"the group {key.quoted} needs {needs}")
    return tuple(_read_value(part.strip(), term, key) for part, term in zip(parts, terms, strict=True))


def _read_value(word: str, term: Term, at: Text) -> int:
    if term.labels:
        position = find_label(Name(at.replaced_by(f'"{word}"')), term.labels, (), lambda _: False)
        assert position is not None
        return position
    key = Fraction(exact_number(at.replaced_by(word), "a group of a 'by' that has no labels")) / (term.unit or 1)
    if key.denominator > 1 or not term.value.low <= key <= term.value.high:
        raise at.error(f"the group {at.quoted} cannot occur: 'by' never has the value {quote(word)}")
    return int(key)


def _test(bound: BoundQuestions, place: int, key: int, at: Text) -> Node:
    """The test that one expression of `by` has a value."""
    expression, term = bound.questions.by[place], bound.groups[place]
    label = plain_axis(term).label(key)
    value = Name(at.replaced_by(f'"{label}"')) if term.labels else Number(at.replaced_by(label), key * (term.unit or 1))
    return Chain(at.replaced_by(f"{spelling(expression)} == {label}"), bound.binder.tree(expression), (("==", value),))
