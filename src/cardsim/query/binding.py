"""From an expression's tree to its value in a graph, by way of a game's words and the user's definitions."""

from collections.abc import Mapping

from cardsim.model.entry import Entry
from cardsim.model.errors import did_you_mean
from cardsim.model.text import Text
from cardsim.query import syntax, tokens
from cardsim.query.game import Dealing, Function
from cardsim.query.graph import Graph, Value
from cardsim.query.questions import Definition, Expression, text_of
from cardsim.query.syntax import Call, Chain, Choice, Name, Node, Number, Prefix
from cardsim.query.terms import Operators, Term

MAX_DRAWS = 2000
"""Each use of a definition draws anew, so a few of them can stand for very many."""


class Binder:
    """Binds the expressions of one scenario."""

    def __init__(self, graph: Graph, dealing: Dealing, definitions: Mapping[str, Definition]) -> None:
        self.operators = Operators(graph)
        self.draws: list[Value] = []
        """Each `rnd`, in the order in which C would reach them."""
        self._graph = graph
        self._dealing = dealing
        self._definitions = definitions
        self._functions = {**dealing.functions, "rnd": Function("rnd(100)", [1], self._draw, operands=(0,))}
        self._patterned = {name for name, function in dealing.functions.items() if function.patterned}
        self._bound: dict[str, Term | None] = {}
        self._guards: list[tuple[Value, bool]] = []  # what C must have found, to reach the node at hand
        for name, definition in definitions.items():
            if definition.required:
                self._defined(name)
                self.draws.clear()

    def tree(self, expression: Expression) -> Node:
        """An expression, parsed."""
        return syntax.parse(expression, self._patterned) if isinstance(expression, Text) else expression

    def body(self, name: str) -> Node | None:
        """The tree that a name stands for, if it is defined."""
        body = self._definitions[name].body if name in self._definitions else None
        return self.tree(body.text()) if isinstance(body, Entry) else body

    def bind(self, expression: Expression) -> Term:
        """The term for an expression."""
        try:
            return self._term(self.tree(expression))
        except RecursionError:
            text = text_of(expression)
            raise text.error(f"the brackets or definitions of {text.quoted} are nested too deeply") from None

    def _defined(self, name: str) -> Term:
        """A definition is bound once however often it is used, unless it has a `rnd`."""
        key = self._definitions[name].name
        if name in self._bound:
            if term := self._bound[name]:
                return term
            raise key.error(f"{key.quoted} is defined in terms of itself")
        if not tokens.NAME.fullmatch(name):
            raise key.error(f"{key.quoted} cannot be a name: use a letter, then letters, digits or _")
        if name in tokens.KEYWORDS or name in self._dealing.words:
            raise key.error(f"{key.quoted} already has a meaning in expressions: choose another name")
        self._bound[name], body = None, self._definitions[name].body
        term = self._bound[name] = self.bind(body.text() if isinstance(body, Entry) else body)
        if term.last_draw:
            del self._bound[name]
        return term

    def _term(self, node: Node) -> Term:
        operators = self.operators
        match node:
            case Number(_, number):
                return operators.number(number)
            case Name(text):
                return self._name(text)
            case Call():
                return self._call(node)
            case Prefix(_, operator, operand):
                return operators.prefix(operator, self._term(operand))
            case Chain(text, first, rest):
                term = self._term(first)
                for operator, operand in rest:
                    guards = [(term.value, operator == "and")] if operator in ("and", "or") else []
                    term = operators.binary(operator, term, self._guarded(operand, guards), text)
                return term
            case Choice(_, cases, otherwise):
                bound, passed = [], list[tuple[Value, bool]]()
                for test_node, result in cases:
                    test = self._guarded(test_node, passed)
                    bound.append((test, self._guarded(result, [*passed, (test.value, True)])))
                    passed.append((test.value, False))
                term = self._guarded(otherwise, passed)
                for test, chosen in reversed(bound):
                    term = operators.choice(test, chosen, term)
                return term

    def _guarded(self, node: Node, guards: list[tuple[Value, bool]]) -> Term:
        depth = len(self._guards)
        self._guards += guards
        term = self._term(node)
        del self._guards[depth:]
        return term

    def _name(self, text: Text) -> Term:
        name, dealing = text.value, self._dealing
        if name in self._definitions:
            return self._defined(name)
        if name in dealing.constants:
            return self.operators.number(dealing.constants[name])
        if name in self._functions and list(self._functions[name].arguments) == [0]:
            return self._call(Call(text, text, ()))
        if name in self._functions:
            raise text.marked_error(f"{text.quoted} needs arguments, as in {self._functions[name].usage}")
        if name in dealing.words:
            example = next(iter(dealing.functions.values())).usage
            raise text.marked_error(f"{text.quoted} is not a number: give it to a function, as in {example}")
        known = [*dealing.constants, *self._functions, *dealing.words, *tokens.KEYWORDS, *self._definitions]
        raise text.marked_error(f"unknown name {text.quoted}{did_you_mean(name, known)}")

    def _call(self, call: Call) -> Term:
        name = call.name.value
        if name not in self._functions:
            hint = did_you_mean(name, [*self._functions, *tokens.KEYWORDS, *self._definitions])
            raise call.name.marked_error(f"unknown function {call.name.quoted}{hint}")
        function = self._functions[name]
        if len(call.arguments) not in function.arguments:
            raise call.text.marked_error(f"wrong number of arguments for '{name}': write it as {function.usage}")
        operands = [self._term(call.arguments[place]) for place in function.operands]
        value = function.build(call, *(operand.value for operand in operands))
        if name == "rnd":
            return self.operators.function(value, (name, len(self.draws)), operands)._replace(last_draw=value)
        words = [node.text for place, node in enumerate(call.arguments) if place not in function.operands]
        spelling = [tokens.without_comments(text).replace(" ", "") for text in (words if operands else [call.text])]
        return self.operators.function(value, (name, *spelling) if operands else spelling[0], operands)._replace(
            labels=function.labels
        )

    def _draw(self, call: Call, bound: Value) -> Value:
        if len(self.draws) == MAX_DRAWS:
            raise call.text.marked_error(f"with the definitions put in, 'rnd' is used more than {MAX_DRAWS:,} times")
        graph = self._graph
        inputs = [*graph.lanes(), graph.with_width(bound, wide=True)]
        if self._dealing.serial_draw:
            # A draw moves the stream on, so it is made only where C would reach it, and after the one before.
            reached = graph.constant(1)
            for test, wanted in self._guards:
                reached = graph.both(reached, test if wanted else graph.negation(test))
            inputs += [graph.with_width(reached, wide=False), *self.draws[-1:]]
        kernel = self._dealing.serial_draw or "cardsim.query.kernels.arithmetic:draw"
        ends = (min(bound.low + 1, 0), max(bound.high - 1, 0))
        self.draws += graph.call(kernel, inputs, [len(self.draws)], [ends], wide=True)
        return self.draws[-1]
