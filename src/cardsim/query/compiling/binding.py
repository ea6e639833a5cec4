"""Bind an expression: look up each name in its tree, and add the calls that it stands for to a graph."""

import functools
from collections.abc import Mapping, Sequence

from cardsim.model.scales import CATEGORY, Scale
from cardsim.query.compiling.draws import Draws, Guard
from cardsim.query.compiling.fractional import Scaled
from cardsim.query.compiling.graph import Graph, Value
from cardsim.query.compiling.labels import OTHER, category_scale, find_label, may_be_label, read_category
from cardsim.query.compiling.names import check_call, check_new_name, not_a_value
from cardsim.query.compiling.parameters import COUNT, Expander, with_words_put_in
from cardsim.query.compiling.terms import COMPARISONS, Operators, Term, too_large_or_fine
from cardsim.query.functions import Aspect, Function
from cardsim.query.game import Dealing
from cardsim.query.parsing import syntax
from cardsim.query.parsing.scanner import without_comments
from cardsim.query.parsing.syntax import Argument, Call, Category, Chain, Conditional, Name, Node, Number, Prefix
from cardsim.query.questions import Expression, Questions
from cardsim.query.recursion import Recursion, complete
from cardsim.text.entry import Entry
from cardsim.text.located import Text
from cardsim.text.sharing import BYTES_PER_CHARACTER, shared

MAX_REPEATED_PARTS = 25_000
"""A definition with a `rnd` is bound again at each use. This limits the numbers, names and operations so repeated."""


class Binder:
    """Binds the expressions of one scenario."""

    def __init__(self, graph: Graph, dealing: Dealing, questions: Questions) -> None:
        self.operators = Operators(graph)
        self._draws = Draws(graph, dealing.source.serial_draw)
        self.draws = self._draws.values
        """Each `rnd`, in the order in which C would reach them."""
        self.looks_at: dict[Value, frozenset[Aspect]] = {}
        """For the result of each call, what its function declares that it looks at."""
        self._dealing = dealing
        self._definitions = definitions = questions.definitions
        self._by_spelling = questions.by_spelling
        self._meanings: dict[str, object] = {}  # by spelling
        self._expander = Expander(definitions, self._body_tree)
        self._bound: dict[str, Term] = {}
        self._calls: dict[str, Term] = {}
        self._trees: dict[Text | str, Node] = {}  # by an expression's text, or by the name of a category
        self._expansions: dict[object, tuple[Node, Term]] = {}  # by what a call of a definition stands for
        # These three are by the identity of a node.
        self._terms: dict[int, list[Term]] = {}
        self._expanded: dict[int, Node] = {}
        self._labels: set[int] = set()
        self._copies: list[Node] = []  # all the expansions, since another node might get the identity of a dead one
        self._open: set[object] = set()  # the names of the definitions, and the keys of the calls, that are being bound
        self._drawing: set[str] = set()  # the definitions with a `rnd` that have been used
        self._repeating: Text | None = None  # the outermost repeated use of such a definition
        self._repeated_parts = 0
        self._checking = True  # while the definitions are first checked, none is bound twice
        for name, definition in definitions.items():
            if definition.required and definition.parameters:
                check_new_name(definition.name, dealing.vocabulary)
                complete(self._expander.check(name, self._check_call))
            elif definition.required:
                complete(self._defined(name, definition.name, None))
                self.draws.clear()
        self._checking = False
        self._bound = {name: term for name, term in self._bound.items() if not term.last_draw}

    @functools.cached_property
    def _functions(self) -> Mapping[str, Function]:
        """Many scenarios have no expression, and so never need these."""
        rnd = Function("rnd(100)", [1], self._draws.add, looks_at=(), operands=(0,))
        return {**self._dealing.vocabulary.functions, "rnd": rnd}

    @functools.cached_property
    def _patterned(self) -> frozenset[str]:
        patterned = (name for name, function in self._functions.items() if function.patterned)
        return frozenset(name for name in patterned if not self._expander.takes_arguments(name))

    def tree(self, expression: Expression) -> Node:
        """An expression, parsed."""
        if not isinstance(expression, Text):
            return expression
        if expression not in self._trees:
            self._trees[expression] = shared(
                (syntax.parse, expression, self._patterned),
                lambda: syntax.parse(expression, self._patterned),
                lambda _: BYTES_PER_CHARACTER * (expression.stop - expression.start),
            )
        return self._trees[expression]

    def terms_of(self, node: Node) -> list[Term]:
        """The term of a node that has been bound. A chain has one after each of its operators."""
        return self._terms[id(node)]

    def is_label(self, node: Node) -> bool:
        """Whether a node that has been bound was taken for a label."""
        return id(node) in self._labels

    def expansion_of(self, call: Call) -> Node | None:
        """The tree that a bound call stands for, if it calls a definition."""
        return self._expanded.get(id(call))

    def is_function(self, name: str) -> bool:
        """Whether a name that is not defined stands for a function, and not for a constant."""
        return name in self._functions and name not in self._dealing.vocabulary.constants

    def function(self, name: str) -> Function | None:
        """The game's function with a name. It is None for one of the `GENERAL_FUNCTIONS`."""
        return self._functions.get(name)

    def body(self, name: str) -> Node | None:
        """The tree that a name stands for, if it is defined and has no parameters."""
        return self._body_tree(name) if name in self._definitions and not self._expander.takes_arguments(name) else None

    def bind(self, expression: Expression) -> Term:
        """The term for an expression."""
        return complete(self._term(self.tree(expression), None))

    def _body_tree(self, name: str) -> Node:
        body = self._definitions[name].body
        if not isinstance(body, Entry):
            return body
        if not isinstance(body.content, Mapping):
            return self.tree(body.text())
        if name not in self._trees:
            self._trees[name] = read_category(body, self.tree, self._definitions)
        return self._trees[name]

    def _defined(self, name: str, use: Text, guard: Guard | None) -> Recursion[Term]:
        """A definition is bound once however often it is used, unless it has a `rnd`."""
        if name in self._bound:
            return self._bound[name]
        key = self._definitions[name].name
        if name in self._open:
            raise key.error(f"{key.quoted} is defined in terms of itself")
        check_new_name(key, self._dealing.vocabulary)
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

    def _expand(self, call: Call, guard: Guard | None) -> Recursion[Term]:
        """Calls of a definition with the same arguments are bound once, unless they have a `rnd`."""
        yield self._expander.check(call.name.value, self._check_call)
        if not (found := self._expansions.get(key := self._expander.identify(call))):
            if key in self._open:  # through a parameter that stands for a definition, which the check cannot follow
                raise call.text.marked_error(f"{call.name.quoted} is defined in terms of itself")
            self._open.add(key)
            self._copies.append(tree := self._expander.expand(call))
            found = tree, (yield self._term(tree, guard))
            self._open.remove(key)
            if not found[1].last_draw:
                self._expansions[key] = found
        self._expanded[id(call)] = found[0]
        return found[1]

    def _is_count(self, call: Call) -> bool:
        return call.name.value == COUNT and bool(self._dealing.vocabulary.players)

    def _count(self, call: Call, guard: Guard | None) -> Recursion[Term]:
        """`count(TEST)` is the sum of a copy of the test for each player."""
        self._copies.append(tree := self._expander.for_each(call, self._dealing.vocabulary.players))
        self._expanded[id(call)] = tree
        term: Term = yield self._term(tree, guard)
        return term

    def _term(self, node: Node, guard: Guard | None) -> Recursion[Term]:
        if self._repeating:
            self._count_repeat(self._repeating)
        operators = self.operators
        terms: list[Term]
        try:
            match node:
                case Number():
                    terms = [operators.number(node.value)]
                case Name(text) if self._expander.takes_arguments(text.value):
                    raise self._expander.needs_arguments(node)
                case Name(text) if text.value in self._definitions:
                    terms = [(yield from self._defined(text.value, text, guard))]
                case Name(text):
                    terms = [(yield from self._name(text))]
                case Argument():
                    is_bound = id(node) in self._terms and not self.is_label(node)
                    terms = self._terms[id(node)] if is_bound else [(yield self._term(node.node, guard))]
                    self._labels.discard(id(node))
                case Call() if self._expander.takes_arguments(node.name.value):
                    terms = [(yield from self._expand(node, guard))]
                case Call() if self._is_count(node):
                    terms = [(yield from self._count(node, guard))]
                case Call():
                    terms = [(yield from self._call(node, guard))]
                case Prefix(_, operator, operand):
                    terms = [operators.prefix(operator, (yield self._term(operand, guard)))]
                case Chain():
                    terms = yield from self._chain(node, guard)
                case Conditional():
                    terms = [(yield from self._conditional(node, guard))]
                case Category():
                    terms = [(yield from self._category(node, guard))]
        except OverflowError:
            raise too_large_or_fine(node.text) from None
        self._terms[id(node)] = terms
        return terms[-1]

    def _chain(self, node: Chain, guard: Guard | None) -> Recursion[list[Term]]:
        (operator, operand), *rest = node.rest
        terms = []
        if operator in COMPARISONS:
            a, b = yield from self._compared(node.text, [node.first, operand], guard)
            terms.append(term := self.operators.binary(operator, a, b, node.text))
        else:
            term, rest = (yield self._term(node.first, guard)), list(node.rest)
        for operator, operand in rest:
            inner = Guard(guard, term.value, operator == "and") if operator in ("and", "or") else guard
            terms.append(term := self.operators.binary(operator, term, (yield self._term(operand, inner)), node.text))
        return terms

    def _compared(self, whole: Text, nodes: Sequence[Node], guard: Guard | None) -> Recursion[list[Term]]:
        """Bind values that are compared with each other. Once one has labels, the others may be written as those."""
        terms: dict[int, Term] = {}
        scale = None
        for place, node in sorted(enumerate(nodes), key=lambda pair: not self._has_own_value(pair[1])):
            terms[place] = (scale and self._label(node, scale)) or (yield self._term(node, guard))
            scale = scale or terms[place].labels
        for place, node in enumerate(nodes if scale and scale.kind == CATEGORY else ()):
            assert scale
            if terms[place].labels is None:  # it may have been bound as a definition before the category was met
                terms[place] = self._label(node, scale) or terms[place]
            elif terms[place].labels is not scale:
                raise whole.marked_error(f"{whole.quoted} compares values that have different labels")
        return [terms[place] for place in range(len(nodes))]

    def _has_own_value(self, node: Node) -> bool:
        """Whether a node can be bound without knowing what it is compared with. The others wait, and draw nothing."""
        if not may_be_label(node):
            return True
        word = node.text.value
        return (word in self._definitions and word not in self._open and not self._expander.takes_arguments(word)) or (
            self.is_function(word) and list(self._functions[word].arguments) == [0]
        )

    def _label(self, node: Node, scale: Scale) -> Term | None:
        """The term for a node that names one of a scale's labels."""
        constants = self._dealing.vocabulary.constants

        def is_known(word: str) -> bool:
            return word in self._functions or (word in constants and not scale.hides_constants)

        if (position := find_label(node, scale, self._definitions, is_known)) is None:
            return None
        self._labels.add(id(node))
        self._terms[id(node)] = [self.operators.number(position)._replace(labels=scale)]
        return self._terms[id(node)][0]

    def _conditional(self, node: Conditional, guard: Guard | None) -> Recursion[Term]:
        bound = []
        for test_node, result in node.cases:
            test = yield self._term(test_node, guard)
            bound.append((test, (yield self._term(result, Guard(guard, test.value, True)))))
            guard = Guard(guard, test.value, False)
        term: Term = yield self._term(node.otherwise, guard)
        for test, chosen in reversed(bound):
            term = self.operators.choice(test, chosen, term)
        return term

    def _category(self, node: Category, guard: Guard | None) -> Recursion[Term]:
        tests = []
        for test in node.tests:
            tests.append((yield self._term(test, guard)))
            guard = Guard(guard, tests[-1].value, False)
        otherwise = node.labels.index(OTHER) if OTHER in node.labels else len(node.labels) - 1
        return self.operators.category(category_scale(node.labels), tests, otherwise)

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
        raise not_a_value(text, vocabulary, self._functions, self._definitions)

    def _check_call(self, call: Call) -> None:
        name = call.name.value
        is_known = name in self._functions or name in self._definitions
        if not is_known and (reason := self._dealing.vocabulary.why_lacking(name)):
            raise call.text.marked_error(f"'{name}' {reason}")
        if not self._is_count(call):
            check_call(call, self._functions, self._definitions)

    def _call(self, call: Call, guard: Guard | None) -> Recursion[Term]:
        self._check_call(call)
        name = call.name.value
        if not (function := self._functions.get(name)):
            return (yield from self._general_call(call, guard))
        call, written = with_words_put_in(call, function.operands) if call.copied else (call, call.text)
        operands, values = list[Term](), list[Value]()
        for node in (call.arguments[place] for place in function.operands):
            scale = function.operand_labels
            operands.append((scale and self._label(node, scale)) or (yield self._term(node, guard)))
            if scale and operands[-1].labels is not scale:
                raise node.text.marked_error(f"{node.text.quoted} is not a {scale.kind}: write {function.usage}")
            if not (value := self.operators.whole_number(operands[-1])):
                raise node.text.marked_error(f"'{name}' takes a whole number, and {node.text.quoted} is a fraction")
            values.append(value)
        if name == "rnd":
            value = self._draws.add(call, values[0], guard)
            return self.operators.function(value, (name, len(self.draws)), operands)._replace(last_draw=value)
        if operands:
            words = [
                _unspaced(node.text) for place, node in enumerate(call.arguments) if place not in function.operands
            ]
            term = self.operators.function(self._build(function, call, values), (name, *words), operands)
            return term._replace(labels=function.labels)
        if written.value not in self._calls:
            term = self.operators.function(self._build(function, call, []), self._identity(call, written, function))
            self._calls[written.value] = term._replace(
                labels=function.labels, unbounded=function.unbounded, rounded=function.inexact
            )
        return self._calls[written.value]

    def _general_call(self, call: Call, guard: Guard | None) -> Recursion[Term]:
        name, operators = call.name.value, self.operators
        if name == "abs":
            return operators.absolute((yield self._term(call.arguments[0], guard)))
        if name == "between":
            term, low, high = yield from self._compared(call.text, call.arguments, guard)
            sides = operators.binary(">=", term, low, call.text), operators.binary("<=", term, high, call.text)
            return operators.binary("and", *sides, call.text)
        return operators.extreme(name, (yield from self._compared(call.text, call.arguments, guard)))

    def _build(self, function: Function, call: Call, operands: list[Value]) -> Value | Scaled:
        """Add a call to the graph, and note what it looks at. Different calls may come to the same value."""
        view = self._dealing.vocabulary.view
        result = function.build(view(function, call), call, *operands) if view else function.build(call, *operands)
        value = result.value if isinstance(result, Scaled) else result
        self.looks_at[value] = function.aspects(call) | self.looks_at.get(value, frozenset())
        return result

    def _identity(self, call: Call, written: Text, function: Function) -> object:
        """What stands for a call in fingerprints."""
        spelling, meaning = function.respell(_unspaced(written)), function.meaning and function.meaning(call)
        # Where one spelling has two meanings, cardsim 0.1 gave wrong results, and those must not be found.
        if meaning is None or (self._by_spelling and self._meanings.setdefault(spelling, meaning) == meaning):
            return spelling
        return call.name.value, meaning


def _unspaced(text: Text) -> str:
    return without_comments(text).replace(" ", "")
