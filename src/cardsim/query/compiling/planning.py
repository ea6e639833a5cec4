"""From a game's deals and a scenario's questions to a plan."""

from collections.abc import Collection, Sequence

from cardsim.model.digest import digest
from cardsim.model.plan import Average, Axis, Equity, Frequency, KeptLayout, Plan
from cardsim.model.program import Program
from cardsim.query.compiling.assembly import Assembler
from cardsim.query.compiling.binding import Binder
from cardsim.query.compiling.graph import INT32, Graph, Value, tested_range
from cardsim.query.compiling.terms import Term
from cardsim.query.game import Dealing, Needs
from cardsim.query.questions import Measure, Questions, spelling, text_of


class Planner:
    """Adds the steps that test a condition to a program, in the order that C would take."""

    def __init__(self, graph: Graph, dealing: Dealing, binder: Binder) -> None:
        self.binder = binder
        self.assembler = Assembler(graph, dealing.source.cards, dealing.source.effects, dealing.source.weights)
        self._source = dealing.source

    def add_effects(self, term: Term) -> None:
        """Add a term's side effects: its draws from a serial random stream, and its check for division by zero."""
        if term.fault.constant and not self.assembler.drops_every_deal:
            division = self.binder.operators.divisions[term.fault.constant - 1]
            raise division.marked_error(f"{division.quoted} always divides by zero")
        if term.last_draw and self._source.serial_draw:
            self.assembler.compute([term.last_draw])
        self.assembler.stop_at_fault(term.fault)

    def require(self, parts: Sequence[Term]) -> None:
        """Test the parts of a condition in turn. Before a solver runs, drop the deals that the other parts rule out."""
        prefiltered = bool(self._source.serial_draw and self.binder.draws)  # serial draws must keep their order
        for place, part in enumerate(parts):
            if part.slow and not prefiltered:
                prefiltered = True
                for later in parts[place:]:
                    self.assembler.require(self.binder.operators.possibilities(later)[0])
            self.add_effects(part)
            self.assembler.require(part.value)

    def program(self) -> Program:
        """The finished program."""
        serial = bool(self._source.serial_draw)
        block_deals = 1 if serial and self.binder.draws else self._source.block_deals
        return self.assembler.finish(block_deals, serial=serial, deal_seconds=self._source.deal_seconds)


class BoundQuestions:
    """A scenario's questions as terms over its deals. A mistake in any of them raises `InputError`."""

    def __init__(self, graph: Graph, dealing: Dealing, questions: Questions) -> None:
        self.graph, self.dealing, self.questions = graph, dealing, questions
        self.binder = binder = Binder(graph, dealing, questions)
        self.condition: Term | None = None
        for expression in questions.conditions:
            term = binder.bind(expression)
            earlier: Term | None = self.condition
            self.condition = binder.operators.binary("and", earlier, term, text_of(expression)) if earlier else term
        self.groups = [binder.bind(expression) for expression in questions.by]
        self.measures = [(one, [binder.bind(axis.expression) for axis in one.axes]) for one in questions.measures]

    @property
    def needs(self) -> Needs:
        """Every value that the questions need, and what their functions look at."""
        terms = [*filter(None, [self.condition]), *self.groups, *(term for _, terms in self.measures for term in terms)]
        return Needs([value for term in terms for value in (term.value, term.fault)], self.binder.looks_at)

    @property
    def fingerprint(self) -> str:
        """A hash that is equal for questions that deal and measure the same, however they are written."""
        tables = {f"p{seat + 1}" for seat in range(len(self.dealing.claims))}
        tables |= {_tally_name(measure, terms) for measure, terms in self.measures if measure.kind != "value"}
        groups = [term.digest for term in self.groups]
        return digest(self.dealing.identity, self.condition and self.condition.digest, groups, sorted(tables))


def plan(bound: BoundQuestions, *, keeps: Collection[str] = ()) -> Plan:
    """Compile the questions.

    `keeps` lists the kinds of measure to store with kept deals. If it is empty, the program keeps no deals.
    """
    graph, dealing, binder, questions = bound.graph, bound.dealing, bound.binder, bound.questions
    condition, groups, measures = bound.condition, bound.groups, bound.measures
    planner = Planner(graph, dealing, binder)
    assembler, terms = planner.assembler, {term.digest: term for _, terms in measures for term in terms}

    parts = list(condition.parts()) if condition else []
    planner.require(parts)
    for term in (*groups, *terms.values()):
        planner.add_effects(term)
    assembler.count_matches()

    key = [term.value for term in groups]
    players, averages, frequencies = [], [], []
    for number, claim in enumerate(dealing.claims, 1):
        players.append(Equity(claim.hand, f"p{number}", claim.shares))
        assembler.tally(players[-1].table, [*key, claim.outcome])
    for measure, measured in measures:
        if measure.kind == "average":
            (term,) = measured
            span = (term.value.low, term.value.high)
            averages.append(
                Average(measure.label, _tally_name(measure, measured), span, _range_among_matches(term, parts))
            )
            assembler.tally(averages[-1].table, key, term.value)
        elif measure.kind == "frequency":
            axes = [(term, Axis(term.labels, axis.bounds)) for term, axis in zip(measured, measure.axes, strict=True)]
            table = _tally_name(measure, measured)
            written = tuple(spelling(axis.expression) for axis in measure.axes)
            frequencies.append(Frequency(measure.label, table, tuple(axis for _, axis in axes), written))
            assembler.tally(table, [*key, *(_bin(graph, term.value, axis.bounds) for term, axis in axes)])
    kept = ((measure.label, term.digest) for measure, terms in measures if measure.kind in keeps for term in terms)
    columns = tuple(dict.fromkeys(kept))
    stored = tuple(sorted({name for _, name in columns}))
    if keeps:
        assembler.keep([*dealing.source.cards, *(terms[name].value for name in stored)])

    program = planner.program()
    verdict = graph.truth(condition.value).constant if condition else 1
    return Plan(
        fingerprint=bound.fingerprint,
        summary=dealing.description.summary,
        details=dealing.description.details,
        program=program,
        conditions=tuple(map(spelling, questions.conditions)),
        definitions=tuple(questions.definitions_in_use()),
        by=tuple(map(spelling, questions.by)),
        always=None if verdict is None else bool(verdict),
        groups=tuple(Axis(term.labels) for term in groups),
        players=tuple(players),
        averages=tuple(averages),
        frequencies=tuple(frequencies),
        divisions=tuple(binder.operators.divisions),
        keeping=KeptLayout(
            dealing.description.notation, len(dealing.source.cards), stored, columns, dealing.description.tags
        ),
        size=dealing.source.size,
        caveat=dealing.description.caveat,
    )


def _range_among_matches(term: Term, required: Sequence[Term]) -> tuple[int, int] | None:
    """The least and the greatest value of a term among the matches, as far as the parts of the condition say."""
    low, high = term.value.low, term.value.high
    if term.unbounded or (low, high) == INT32:
        return None
    for least, greatest in filter(None, (tested_range(part.value, term.value) for part in required)):
        low, high = max(low, least), min(high, greatest)
    return low, high


def _tally_name(measure: Measure, terms: Sequence[Term]) -> str:
    """The name of a measure's tally."""
    if measure.kind == "average":
        return digest("average", terms[0].digest)
    axes = zip(terms, measure.axes, strict=True)
    return digest("frequency", [(term.digest, _plain_bounds(axis.bounds)) for term, axis in axes])


def _plain_bounds(bounds: range | None) -> list[int] | None:
    return [bounds[0], bounds[-1], *([bounds.step] if bounds.step > 1 else [])] if bounds else None


def _bin(graph: Graph, value: Value, bounds: range | None) -> Value:
    """A value's key among `Axis.bins`."""
    if not bounds:
        return value
    value = graph.clamp(value, bounds.start - 1, bounds[-1] + bounds.step)
    if bounds.step == 1:
        return value
    excess = graph.remainder(graph.scale(value, 1, -bounds.start), graph.constant(bounds.step))
    return graph.subtract(value, graph.clamp(excess, 0, bounds.step))
