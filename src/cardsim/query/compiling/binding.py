"""Bind an expression: look up each name in its tree, and add the calls that it stands for to a graph."""

from collections.abc import Iterable
from dataclasses import dataclass

from cardsim.errors import InputError, did_you_mean
from cardsim.query.compiling.graph import Graph, Value
from cardsim.query.compiling.terms import Operators, Term
from cardsim.query.functions import Aspect, Function
from cardsim.query.game import Dealing
from cardsim.query.kernels.declarations import RandomBelow
from cardsim.query.parsing import syntax
from cardsim.query.parsing.scanner import KEYWORDS, without_comments
from cardsim.query.parsing.syntax import Call, Chain, Conditional, Name, Node, Number, Prefix
from cardsim.query.parsing.tokens import NAME, comma_hint
from cardsim.query.questions import Expression, Questions
from cardsim.query.recursion import Recursion, complete
from cardsim.text.entry import Entry
from cardsim.text.located import Text

MAX_DRAWS = 2000
"""The most uses of `rnd`. Each use of a definition draws anew, so a few nested definitions can make very many."""
MAX_REPEATED_PARTS = 25_000
"""A definition with a `rnd` is bound again at each use. This limits the numbers, names and operations so repeated."""


@dataclass(slots=True)
class _Guard:
    """A test that must have come out as `wanted` for C to reach a part of an expression, as `a` in `a and b`."""

    outer: "_Guard | None"
    test: Value
    wanted: bool
    reached: Value | None = None
    """Whether this test and all the outer ones did. It is worked out only when a serial draw needs it."""


class Binder:
    """Binds the expressions of one scenario."""

    def __init__(self, graph: Graph, dealing: Dealing, questions: Questions) -> None:
        self.operators = Operators(graph)
        self.draws: list[Value] = []
        """Each `rnd`, in the order in which C would reach them."""
        self.looks_at: dict[Value, frozenset[Aspect]] = {}
        """For the result of each call, what its function declares that it looks at."""
        self._graph = graph
        self._dealing = dealing
        self._definitions = definitions = questions.definitions
        self._by_spelling = questions.by_spelling
        self._meanings: dict[str, object] = {}  # by spelling
        self._functions = {
            **dealing.vocabulary.functions,
            "rnd": Function("rnd(100)", [1], self._draw, looks_at=(), operands=(0,)),
        }
        self._patterned = {name for name, function in dealing.vocabulary.functions.items() if function.patterned}
        self._bound: dict[str, Term] = {}
        self._calls: dict[str, Term] = {}
        self._trees: dict[Text, Node] = {}
        self._values: dict[int, list[Value]] = {}  # by the identity of a node
        self._open: set[str] = set()
        self._drawing: set[str] = set()  # the definitions with a `rnd` that have been used
        self._repeating: Text | None = None  # the outermost repeated use of such a definition
        self._repeated_parts = 0
        self._checking = True  # while the definitions are first checked, none is bound twice
        for name, definition in definitions.items():
            if definition.required:
                complete(self._defined(name, definition.name, None))
                self.draws.clear()
        self._checking = False
        self._bound = {name: term for name, term in self._bound.items() if not term.last_draw}

    def tree(self, expression: Expression) -> Node:
        """An expression, parsed."""
        if not isinstance(expression, Text):
            return expression
        if expression not in self._trees:
            self._trees[expression] = syntax.parse(expression, self._patterned)
        return self._trees[expression]

    def values_of(self, node: Node) -> list[Value]:
        """The value of a node that has been bound. A chain has one after each of its operators."""
        return self._values[id(node)]

    def is_function(self, name: str) -> bool:
        """Whether a name that is not defined stands for a function, and not for a constant."""
        return name in self._functions and name not in self._dealing.vocabulary.constants

    def function(self, name: str) -> Function:
        """The function with a name."""
        return self._functions[name]

    def body(self, name: str) -> Node | None:
        """The tree that a name stands for, if it is defined."""
        return self._body_tree(name) if name in self._definitions else None

    def bind(self, expression: Expression) -> Term:
        """The term for an expression."""
        return complete(self._term(self.tree(expression), None))

    def _body_tree(self, name: str) -> Node:
        body = self._definitions[name].body
        return self.tree(body.text() if isinstance(body, Entry) else body)

    def _defined(self, name: str, use: Text, guard: _Guard | None) -> Recursion[Term]:
        """A definition is bound once however often it is used, unless it has a `rnd`."""
        if name in self._bound:
            return self._bound[name]
        key = self._definitions[name].name
        if name in self._open:
            raise key.error(f"{key.quoted} is defined in terms of itself")
        if not NAME.fullmatch(name):
            raise key.error(f"{key.quoted} cannot be a name: use a letter, then letters, digits or _")
        if name in KEYWORDS or name in self._dealing.vocabulary.words:
            raise key.error(f"{key.quoted} already has a meaning in expressions: choose another name")
        self._open.add(name)
        outside, self._repeating = self._repeating, self._repeating or (use if name in self._drawing else None)
        term: Term = yield self._term(self._body_tree(name), guard)
        self._repeating = outside
        self._open.remove(name)
        if self._checking or not term.last_draw:
            self._bound[name] = term
        else:
            self._drawing.add(name)
        return term

    def _term(self, node: Node, guard: _Guard | None) -> Recursion[Term]:
        operators = self.operators
        if self._repeating:
            self._count_repeat(self._repeating)
        term: Term
        values = []
        match node:
            case Number():
                term = operators.number(node.value)
            case Name(text) if text.value in self._definitions:
                term = yield from self._defined(text.value, text, guard)
            case Name(text):
                term = yield from self._name(text)
            case Call():
                term = yield from self._call(node, guard)
            case Prefix(_, operator, operand):
                term = operators.prefix(operator, (yield self._term(operand, guard)))
            case Chain(text, first, rest):
                term = yield self._term(first, guard)
                for operator, operand in rest:
                    inner = _Guard(guard, term.value, operator == "and") if operator in ("and", "or") else guard
                    term = operators.binary(operator, term, (yield self._term(operand, inner)), text)
                    values.append(term.value)
            case Conditional(_, cases, otherwise):
                bound = []
                for test_node, result in cases:
                    test = yield self._term(test_node, guard)
                    bound.append((test, (yield self._term(result, _Guard(guard, test.value, True)))))
                    guard = _Guard(guard, test.value, False)
                term = yield self._term(otherwise, guard)
                for test, chosen in reversed(bound):
                    term = operators.choice(test, chosen, term)
        self._values[id(node)] = values or [term.value]
        return term

    def _count_repeat(self, use: Text) -> None:
        self._repeated_parts += 1
        if self._repeated_parts > MAX_REPEATED_PARTS:
            raise use.marked_error(
                f"{use.quoted} has a 'rnd', so it is put in anew at each use; "
                f"such repeats come to over {MAX_REPEATED_PARTS:,} numbers, names and operations, which is the most"
            )

    def _name(self, text: Text) -> Recursion[Term]:
        name, vocabulary = text.value, self._dealing.vocabulary
        if name in vocabulary.constants:
            return self.operators.number(vocabulary.constants[name])
        if name in self._functions and list(self._functions[name].arguments) == [0]:
            return (yield from self._call(Call(text, text, ()), None))
        if name in self._functions:
            raise text.marked_error(f"{text.quoted} needs arguments, as in {self._functions[name].usage_with_hint}")
        if name in vocabulary.words:
            example = next(iter(vocabulary.functions.values())).usage
            raise text.marked_error(f"{text.quoted} is not a number: give it to a function, as in {example}")
        known = [*vocabulary.constants, *self._functions, *vocabulary.words, *KEYWORDS, *self._definitions]
        raise text.marked_error(f"unknown name {text.quoted}{did_you_mean(name, known)}")

    def _call(self, call: Call, guard: _Guard | None) -> Recursion[Term]:
        name = call.name.value
        if name not in self._functions:
            raise unknown_function(call.name, self._functions, [*KEYWORDS, *self._definitions])
        function = self._functions[name]
        if len(call.arguments) not in function.arguments:
            advice = f"write it as {function.usage_with_hint}{comma_hint(call.text)}"
            raise call.text.marked_error(f"wrong number of arguments for '{name}': {advice}")
        operands: list[Term] = []
        for place in function.operands:
            operands.append((yield self._term(call.arguments[place], guard)))
        if name == "rnd":
            value = function.build(call, operands[0].value, guard)
            return self.operators.function(value, (name, len(self.draws)), operands)._replace(last_draw=value)
        if operands:
            words = [
                _unspaced(node.text) for place, node in enumerate(call.arguments) if place not in function.operands
            ]
            value = self._build(function, call, operands)
            return self.operators.function(value, (name, *words), operands)._replace(labels=function.labels)
        if (written := call.text.value) not in self._calls:
            term = self.operators.function(self._build(function, call, []), self._identity(call, function))
            self._calls[written] = term._replace(labels=function.labels, unbounded=function.unbounded)
        return self._calls[written]

    def _build(self, function: Function, call: Call, operands: list[Term]) -> Value:
        """Add a call to the graph, and note what it looks at. Different calls may come to the same value."""
        view, arguments = self._dealing.vocabulary.view, (call, *(operand.value for operand in operands))
        value = function.build(view(function, call), *arguments) if view else function.build(*arguments)
        self.looks_at[value] = function.aspects(call) | self.looks_at.get(value, frozenset())
        return value

    def _identity(self, call: Call, function: Function) -> object:
        """What stands for a call in fingerprints."""
        spelling, meaning = function.respell(_unspaced(call.text)), function.meaning and function.meaning(call)
        # Where one spelling has two meanings, cardsim 0.1 gave wrong results, and those must not be found.
        if meaning is None or (self._by_spelling and self._meanings.setdefault(spelling, meaning) == meaning):
            return spelling
        return call.name.value, meaning

    def _draw(self, call: Call, bound: Value, guard: _Guard | None) -> Value:
        if len(self.draws) == MAX_DRAWS:
            raise call.text.marked_error(f"with the definitions put in, 'rnd' is used more than {MAX_DRAWS:,} times")
        fields = {"bound": bound, "number": len(self.draws), "result": (min(bound.low + 1, 0), max(bound.high - 1, 0))}
        if serial := self._dealing.source.serial_draw:
            # A draw moves the generator on, so it is made only where C would reach it, and after the one before.
            drawn = self._graph.call(serial, reached=self._reached(guard), earlier=self.draws[-1:], **fields)
        else:
            drawn = self._graph.call(RandomBelow, **fields)
        self.draws.append(drawn.result)
        return self.draws[-1]

    def _reached(self, guard: _Guard | None) -> Value:
        graph, waiting = self._graph, []
        while guard and not guard.reached:
            waiting.append(guard)
            guard = guard.outer
        reached = (guard and guard.reached) or graph.constant(1)
        for guard in reversed(waiting):
            reached = guard.reached = graph.both(reached, guard.test if guard.wanted else graph.negation(guard.test))
        return reached


def unknown_function(name: Text, functions: Iterable[str], other_words: Iterable[str]) -> InputError:
    """An error that offers a close guess, or else lists the functions."""
    listed = sorted(function for function in functions if NAME.fullmatch(function))
    hint = did_you_mean(name.value, [*listed, *other_words]) or f"; the functions here are {', '.join(listed)}"
    return name.marked_error(f"unknown function {name.quoted}{hint}")


def _unspaced(text: Text) -> str:
    return without_comments(text).replace(" ", "")
