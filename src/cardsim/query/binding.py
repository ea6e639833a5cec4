"""From an expression's tree to its value in a graph, by way of a game's words and the user's definitions."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from cardsim.model.digest import digest
from cardsim.model.entry import Entry
from cardsim.model.errors import did_you_mean
from cardsim.model.text import Text
from cardsim.query import syntax
from cardsim.query.game import Dealing
from cardsim.query.graph import Graph, Value
from cardsim.query.syntax import Call, Chain, Choice, Name, Node, Number, Prefix

_OPERATORS: dict[str, Callable[[Graph, Value, Value], Value]] = {
    "+": Graph.add,
    "-": Graph.subtract,
    "*": Graph.multiply,
    "/": Graph.divide,
    "%": Graph.remainder,
    "<": Graph.less,
    "<=": Graph.at_most,
    ">": lambda graph, a, b: graph.less(b, a),
    ">=": lambda graph, a, b: graph.at_most(b, a),
    "==": Graph.equal,
    "!=": lambda graph, a, b: graph.negation(graph.equal(a, b)),
    "and": Graph.both,
    "or": Graph.either,
}


class Term(NamedTuple):
    """A bound expression."""

    value: Value
    fault: Value
    """The number of the first division by zero that C would have reached, or 0.

    Vectors compute both sides of `and`, `or` and `?:`. This is how the side that C skips stays harmless.
    """
    digest: str
    """Stands for the expression, apart from its spacing, brackets and the names of its definitions."""
    labels: Mapping[int, str] | None = None
    factors: "tuple[Term, Term] | None" = None
    """Its two sides, if it is an `and`."""

    def parts(self) -> Iterator["Term"]:
        """The terms that must all hold for this one to, in order and each once."""
        waiting, seen = [self], set()
        while waiting:
            term = waiting.pop()
            if term.digest not in seen:
                seen.add(term.digest)
                if term.factors:
                    waiting += reversed(term.factors)
                else:
                    yield term


class Binder:
    """Binds the expressions of one scenario."""

    def __init__(self, graph: Graph, dealing: Dealing, definitions: Mapping[str, Entry]) -> None:
        self.divisions: list[Text] = []
        self._graph = graph
        self._dealing = dealing
        self._definitions = definitions
        self._bound: dict[str, Term | None] = {}
        self._patterned = {name for name, function in dealing.functions.items() if function.patterned}
        self._no_fault = graph.constant(0)

    def bind(self, text: Text) -> Term:
        """The term for an expression."""
        try:
            return self._term(syntax.parse(text, self._patterned))
        except RecursionError:
            raise text.error(f"the brackets or definitions of {text.quoted} are nested too deeply") from None

    def define(self, name: str) -> Term:
        """The term for a definition, which is bound once however often it is used."""
        key = self._definitions[name].key
        if name not in self._bound:
            if not syntax.NAME.fullmatch(name):
                raise key.error(f"{key.quoted} cannot be a name: use a letter, then letters, digits or _")
            dealing = self._dealing
            if any(name in own for own in (syntax.KEYWORDS, dealing.functions, dealing.words, dealing.constants)):
                raise key.error(f"{key.quoted} already has a meaning in expressions: choose another name")
            self._bound[name] = None
            self._bound[name] = self.bind(self._definitions[name].text())
        term = self._bound[name]
        if term is None:
            raise key.error(f"{key.quoted} is defined in terms of itself")
        return term

    def _term(self, node: Node) -> Term:
        match node:
            case Number(_, number):
                return self._number(number)
            case Name(text):
                return self._name(text)
            case Call():
                return self._call(node)
            case Prefix(_, operator, operand):
                term = self._term(operand)
                value = self._graph.negation(term.value) if operator == "not" else self._graph.scale(term.value, -1)
                return Term(value, term.fault, digest(operator, term.digest))
            case Chain(text, first, rest):
                term = self._term(first)
                for operator, operand in rest:
                    term = self._operate(operator, term, self._term(operand), text)
                return term
            case Choice(_, cases, otherwise):
                bound = [(self._term(test), self._term(result)) for test, result in cases]
                term = self._term(otherwise)
                for test, result in reversed(bound):
                    term = self._choose(test, result, term)
                return term

    def _number(self, number: int) -> Term:
        return Term(self._graph.constant(number), self._no_fault, str(number))

    def _name(self, text: Text) -> Term:
        name, dealing = text.value, self._dealing
        if name in self._definitions:
            return self.define(name)
        if name in dealing.constants:
            return self._number(dealing.constants[name])
        if name in dealing.functions:
            raise text.marked_error(f"{text.quoted} needs arguments, as in {dealing.functions[name].usage}")
        if name in dealing.words:
            example = next(iter(dealing.functions.values())).usage
            raise text.marked_error(f"{text.quoted} is not a number: give it to a function, as in {example}")
        known = [*dealing.constants, *dealing.functions, *dealing.words, *self._definitions]
        raise text.marked_error(f"unknown name {text.quoted}{did_you_mean(name, known)}")

    def _call(self, call: Call) -> Term:
        name, functions = call.name.value, self._dealing.functions
        if name not in functions:
            hint = did_you_mean(name, [*functions, *syntax.KEYWORDS]) or f"; this game has {', '.join(functions)}"
            raise call.name.marked_error(f"unknown function {call.name.quoted}{hint}")
        function = functions[name]
        if len(call.arguments) not in function.arguments:
            raise call.text.marked_error(f"wrong number of arguments for '{name}': write it as {function.usage}")
        spelling = syntax.without_comments(call.text).replace(" ", "")
        return Term(function.build(call), self._no_fault, digest(spelling), function.labels)

    def _operate(self, operator: str, a: Term, b: Term, text: Text) -> Term:
        graph, later = self._graph, b.fault
        if operator == "and":
            later = graph.choose(a.value, later, self._no_fault)
        elif operator == "or":
            later = graph.choose(a.value, self._no_fault, later)
        elif operator in ("/", "%") and b.value.low <= 0 <= b.value.high:
            self.divisions.append(text)
            later = self._first_fault(later, graph.scale(graph.negation(b.value), len(self.divisions)))
        return Term(
            _OPERATORS[operator](graph, a.value, b.value),
            self._first_fault(a.fault, later),
            digest(operator, a.digest, b.digest),
            factors=(a, b) if operator == "and" else None,
        )

    def _choose(self, test: Term, a: Term, b: Term) -> Term:
        return Term(
            self._graph.choose(test.value, a.value, b.value),
            self._first_fault(test.fault, self._graph.choose(test.value, a.fault, b.fault)),
            digest("?", test.digest, a.digest, b.digest),
        )

    def _first_fault(self, earlier: Value, later: Value) -> Value:
        return earlier if later.constant == 0 else self._graph.choose(earlier, earlier, later)
