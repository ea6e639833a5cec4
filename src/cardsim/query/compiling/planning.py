"""From a game's deals and a scenario's questions to a plan."""

import functools
from collections.abc import Collection, Iterable, Iterator, Sequence

from cardsim.model.digest import digest
from cardsim.model.plan import Average, Comparison, Equity, Frequency, KeptColumn, KeptLayout, Plan
from cardsim.model.program import Program
from cardsim.query.compiling.assembly import Assembler, WantedTally
from cardsim.query.compiling.binding import Binder
from cardsim.query.compiling.comparisons import plan_comparison
from cardsim.query.compiling.demand import TRUTH, Use
from cardsim.query.compiling.graph import Graph
from cardsim.query.compiling.measure_texts import measure_texts
from cardsim.query.compiling.measures import BoundMeasure, kept_columns, plain_axis, plan_average, plan_frequency
from cardsim.query.compiling.terms import Term
from cardsim.query.game import Dealing, Needs
from cardsim.query.questions import Measure, Questions, spelling, text_of


class Planner:
    """Adds the steps that test a condition to a program, in the order that C would take."""

    def __init__(self, graph: Graph, dealing: Dealing, binder: Binder) -> None:
        self.binder = binder
        self.assembler = Assembler(graph, dealing.source.cards, dealing.source.accepted, dealing.source.weights)
        self._source = dealing.source

    def expect(self, required: Sequence[Term], others: Iterable[Use] = ()) -> None:
        """Tell the assembler of the condition's parts and the other uses. A `rnd` must not be drawn out of turn."""
        tested = (use for part in required for use in (Use(part.fault), Use(part.value, TRUTH)))
        self.assembler.expect([*tested, *others], may_skip_deals=not self.binder.draws)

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

    def program(self, costly_seconds: float = 0) -> Program:
        """The finished program. An enumeration's source has allowed for costly kernels already."""
        serial = bool(self._source.serial_draw)
        block_deals = 1 if serial and self.binder.draws else self._source.block_deals
        seconds = self._source.deal_seconds + (0 if self._source.weights else costly_seconds)
        return self.assembler.finish(block_deals, serial=serial, deal_seconds=seconds)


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
        self.measures = list(map(self._bind_measure, questions.measures))
        self.required = list(self.condition.parts()) if self.condition else []
        """The parts of the condition, which must all hold."""
        self.averages, self.frequencies, self.comparisons = list[Average](), list[Frequency](), list[Comparison]()
        self.tallies = [tally for measure in self.measures for tally in self._lay_out(measure)]

    @property
    def terms(self) -> list[Term]:
        """The terms that are worked out for each match, in order and each once."""
        measured = (term for one in self.measures for term in (one.where, *one.terms) if term)
        return [*self.groups, *{(term.digest, term.fault): term for term in measured}.values()]

    @functools.cached_property
    def needs(self) -> Needs:
        """Every value that the questions need, and what their functions look at."""
        terms = [*filter(None, [self.condition]), *self.terms]
        values = [value for term in terms for value in (term.value, term.fault)]
        return Needs(values, self.binder.looks_at, as_format_1=self.questions.as_format_1)

    @property
    def fingerprint(self) -> str:
        """A hash that is equal for questions that deal and measure the same, however they are written."""
        return self.fingerprint_over(self.dealing.identity)

    def fingerprint_over(self, identity: object) -> str:
        """The fingerprint that the questions would have over deals with another identity."""
        names = [tally.name for tally in self.tallies]
        return self._fingerprint(identity, [term.stored_name for term in self.groups], names)

    @property
    def deals_fingerprint(self) -> str:
        """A hash of what is dealt and of the condition. It is the fingerprint that they have with no measures."""
        return self._fingerprint(self.dealing.deals_identity or self.dealing.identity, [], [])

    def _fingerprint(self, identity: object, groups: list[str], tallies: list[str]) -> str:
        players = [f"p{seat + 1}" for seat in range(len(self.dealing.claims))]
        return digest(identity, self.condition and self.condition.digest, groups, sorted({*players, *tallies}))

    def _bind_measure(self, measure: Measure) -> BoundMeasure:
        where = self.binder.bind(measure.where) if measure.where else None
        terms = [self.binder.bind(axis.expression) for axis in measure.axes]
        return BoundMeasure(
            measure, [self.binder.operators.where(where, one) for one in terms] if where else terms, where
        )

    def _lay_out(self, bound: BoundMeasure) -> list[WantedTally]:
        """Add a measure to the list of its kind, and return the tallies that it needs."""
        match bound.measure.kind:
            case "average":
                average, tally = plan_average(bound, self.required)
                self.averages.append(average)
                return [tally]
            case "frequency":
                frequency, tally = plan_frequency(self.graph, bound)
                self.frequencies.append(frequency)
                return [tally]
            case "compare":
                comparison, tallies = plan_comparison(
                    self.graph, bound, self.dealing.vocabulary.scorings, self.required
                )
                if bound.measure.mean_name != "value":
                    comparison = comparison._replace(scores=self.comparisons.pop().scores + comparison.scores)
                self.comparisons.append(comparison)
                return tallies
        return []


def plan(bound: BoundQuestions, *, keeps: Collection[str] = ()) -> Plan:
    """Compile the questions.

    `keeps` lists the kinds of measure to store with kept deals. If it is empty, the program keeps no deals.
    """
    graph, dealing, questions, condition = bound.graph, bound.dealing, bound.questions, bound.condition
    planner = Planner(graph, dealing, bound.binder)
    assembler = planner.assembler
    if any(value.step.slow for value in (*bound.needs.values, *(claim.outcome for claim in dealing.claims))):
        planner.expect(bound.required, _uses_among_matches(bound, keeps=bool(keeps)))
    planner.require(bound.required)
    for term in bound.terms:
        planner.add_effects(term)
    assembler.count_matches()

    groups, players, tallies = [term.value for term in bound.groups], [], []
    for number, claim in enumerate(dealing.claims, 1):
        players.append(Equity(claim.hand, f"p{number}", claim.shares, claim.halves))
        tallies.append(WantedTally(players[-1].table, [*groups, claim.outcome]))
    tallies += [WantedTally(name, [*groups, *key], averaged, where) for name, key, averaged, where in bound.tallies]
    assembler.tally_all(tallies)

    keeping = _kept_layout(bound, keeps)
    if keeps:
        values = {term.stored_name: term.value for term in bound.terms}
        assembler.keep([*dealing.source.cards, *(values[name] for name in keeping.values)])

    by, measures = tuple(map(spelling, questions.by)), measure_texts(bound.binder, bound.measures)
    written = [*by, *(text for one in measures for text in (*one.expressions, one.where or ""))]
    definitions = tuple(questions.definitions_in_use())
    in_condition = set(definitions)
    verdict = graph.truth(condition.value).constant if condition else 1
    return Plan(
        fingerprint=bound.fingerprint,
        deals_fingerprint=bound.deals_fingerprint,
        summary=dealing.description.summary,
        details=dealing.description.details,
        program=planner.program(bound.needs.costly_seconds),
        conditions=tuple(map(spelling, questions.conditions)),
        definitions=definitions,
        by=by,
        by_names=tuple(questions.by_names),
        always=None if verdict is None else bool(verdict),
        groups=tuple(map(plain_axis, bound.groups)),
        players=tuple(players),
        averages=tuple(bound.averages),
        frequencies=tuple(bound.frequencies),
        comparisons=tuple(bound.comparisons),
        divisions=tuple(bound.binder.operators.divisions),
        keeping=keeping,
        rounded=any(term.rounded for term in (condition, *bound.groups) if term),
        size=dealing.source.size,
        caveat=dealing.description.caveat,
        stream=dealing.source.stream,
        measures=measures,
        measure_definitions=tuple(one for one in questions.definitions_in_use(written) if one not in in_condition),
    )


def _uses_among_matches(bound: BoundQuestions, *, keeps: bool) -> Iterator[Use]:
    yield from (Use(term.fault) for term in bound.terms)
    yield from (Use(term.value) for term in (bound.terms if keeps else bound.groups))
    yield from (Use(claim.outcome) for claim in bound.dealing.claims)
    for _, key, averaged, where in bound.tallies:
        yield from (Use(value, where=where) for value in (*key, averaged) if value)


def _kept_layout(bound: BoundQuestions, keeps: Collection[str]) -> KeptLayout:
    """The values of `by` are stored even if they have no names, since they may get names before the run is resumed."""
    kept = (column for one in bound.measures if one.measure.kind in keeps for column in kept_columns(one))
    columns, groups = tuple(dict.fromkeys(kept)), bound.groups if keeps else []
    stored = {name for column in columns for name in (column.stored, column.where) if name}
    named = zip(bound.questions.by_names, groups, strict=False)
    return KeptLayout(
        notation=bound.dealing.description.notation,
        cards=len(bound.dealing.source.cards),
        values=tuple(sorted(stored | {term.stored_name for term in groups})),
        columns=columns,
        groups=tuple(KeptColumn(name, term.stored_name, plain_axis(term)) for name, term in named if name),
        tags=bound.dealing.description.tags,
    )
