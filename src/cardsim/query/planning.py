"""From a game's deals and a scenario's questions to a plan."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cardsim.model.digest import digest
from cardsim.model.entry import Entry
from cardsim.model.plan import Average, Axis, Frequency, Keeping, Plan, Player
from cardsim.model.text import Text
from cardsim.query.assembly import Assembler
from cardsim.query.binding import Binder, Term
from cardsim.query.game import Dealing
from cardsim.query.graph import Graph


class Binned(NamedTuple):
    """One axis of a histogram, as it was asked for."""

    expression: Text
    bounds: range | None = None


@dataclass(frozen=True)
class Questions:
    """What a scenario asks about its deals."""

    definitions: Mapping[str, Entry]
    own_definitions: Sequence[str]
    """Those that must be sound even if unused. The others come from defaults, and may be another game's."""
    condition: Text | None
    averages: Mapping[str, Text]
    frequencies: Mapping[str, Sequence[Binned]]
    by: Sequence[Text]
    keeps: bool


def plan(graph: Graph, dealing: Dealing, questions: Questions) -> Plan:
    """Compile the questions. A mistake in any of them raises `InputError`."""
    binder = Binder(graph, dealing, questions.definitions)
    for name in questions.own_definitions:
        binder.define(name)
    condition = binder.bind(questions.condition) if questions.condition else None
    groups = [binder.bind(text) for text in questions.by]
    averaged = {label: binder.bind(text) for label, text in questions.averages.items()}
    binned = {
        label: [(binder.bind(axis.expression), axis.bounds) for axis in axes]
        for label, axes in questions.frequencies.items()
    }
    measured = [*averaged.items(), *((label, term) for label, axes in binned.items() for term, _ in axes)]
    terms = dict(sorted({term.digest: term for _, term in measured}.items()))

    assembler = Assembler(graph, dealing.cards)

    def check(term: Term) -> None:
        if term.fault.constant and not assembler.impassable:
            division = binder.divisions[term.fault.constant - 1]
            raise division.marked_error(f"{division.quoted} always divides by zero")
        assembler.check(term.fault)

    for part in condition.parts() if condition else ():
        check(part)
        assembler.require(part.value)
    for term in (*groups, *terms.values()):
        check(term)
    assembler.count_matches()

    key = [term.value for term in groups]
    players, averages, frequencies = [], [], []
    for number, claim in enumerate(dealing.claims, 1):
        players.append(Player(claim.hand, f"p{number}", claim.shares))
        assembler.tally(players[-1].table, [*key, claim.outcome])
    for label, term in averaged.items():
        averages.append(Average(label, digest("average", term.digest), (term.value.low, term.value.high)))
        assembler.tally(averages[-1].table, key, term.value)
    for label, axes in binned.items():
        table = digest("frequency", [(term.digest, bins and (bins[0], bins[-1])) for term, bins in axes])
        frequencies.append(Frequency(label, table, tuple(Axis(term.labels, bins) for term, bins in axes)))
        values = [graph.clamp(term.value, bins[0] - 1, bins[-1] + 1) if bins else term.value for term, bins in axes]
        assembler.tally(table, [*key, *values])
    if questions.keeps:
        assembler.keep([*dealing.cards, *(term.value for term in terms.values())])

    program = assembler.finish()
    verdict = graph.truth(condition.value).constant if condition else 1
    tables = sorted(table.name for table in program.tables)
    columns = tuple(dict.fromkeys((label, term.digest) for label, term in measured))
    return Plan(
        fingerprint=digest(dealing.identity, condition and condition.digest, [t.digest for t in groups], tables),
        summary=dealing.summary,
        program=program,
        always=None if verdict is None else bool(verdict),
        groups=tuple(Axis(term.labels) for term in groups),
        players=tuple(players),
        averages=tuple(averages),
        frequencies=tuple(frequencies),
        divisions=tuple(binder.divisions),
        keeping=Keeping(dealing.notation, len(dealing.cards), tuple(terms), columns),
    )
