"""Definitions with parameters, and `count`. Each call gets a copy of a tree, with its arguments put in."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping

from cardsim.errors import InputError, plural
from cardsim.query.parsing.syntax import Argument, Call, Category, Chain, Conditional, Name, Node, Prefix, bare
from cardsim.query.questions import Definition
from cardsim.query.recursion import Recursion, complete
from cardsim.text.located import Source, Text

COUNT, EACH = "count", "each"
MAX_EXPANDED_PARTS = 100_000
"""The most numbers, names and operations in all of a scenario's copies. Calls with the same arguments share one."""


class Expander:
    """Makes the copies for one scenario."""

    def __init__(self, definitions: Mapping[str, Definition], body: Callable[[str], Node]) -> None:
        """`body` gives the tree of a definition."""
        self._definitions, self._body = definitions, body
        self._least_parts: dict[str, int] = {}  # for each checked definition, the fewest parts that a call copies
        self._open: set[str] = set()
        self._parts = 0

    def takes_arguments(self, name: str) -> bool:
        """Whether a name is that of a definition with parameters."""
        return name in self._definitions and bool(self._definitions[name].parameters)

    def check(self, name: str, check_function: Callable[[Call], object]) -> Recursion[None]:
        """Check the calls in a definition, and in those that it calls. `check_function` gets the calls of functions."""
        definition = self._definitions[name]
        if name in self._open:
            raise definition.name.error(f"{definition.name.quoted} is defined in terms of itself")
        if name in self._least_parts:
            return
        self._open.add(name)
        parts = 0
        for node in _nodes_in(self._body(name)):
            parts += 1
            if not isinstance(node, Call) or node.name.value in definition.parameters:
                continue
            if self.takes_arguments(node.name.value):
                self._check_count(node)
                yield self.check(node.name.value, check_function)
                if not all(map(_is_leaf, node.arguments)):  # such a call shares its copy with no other
                    parts += self._least_parts[node.name.value]
            else:
                check_function(node)
        self._open.remove(name)
        self._least_parts[name] = parts

    def identify(self, call: Call) -> tuple[object, ...]:
        """A key that is equal for calls that stand for the same expression."""
        self._check_count(call)
        return call.name.value, *(node.text.value if _is_leaf(node) else id(node) for node in call.arguments)

    def expand(self, call: Call) -> Node:
        """A copy of a checked definition's tree, in which each parameter is replaced by its argument."""
        name = call.name.value
        self._check_size(call, self._least_parts[name])
        arguments = (node if isinstance(node, Argument) else Argument(node.text, node) for node in call.arguments)
        by_name = dict(zip(self._definitions[name].parameters, arguments, strict=True))
        return complete(self._copy(self._body(name), by_name))

    def for_each(self, call: Call, players: Iterable[str]) -> Node:
        """The tree for `count(TEST)`: a sum of copies of the test, each with another player in place of `each`."""
        uses = [node.text for node in _nodes_in(call, through_arguments=True) if node.text.value == EACH]
        if len(call.arguments) != 1 or not uses:
            raise call.text.marked_error(f"'{COUNT}' takes one test, with '{EACH}' in place of a player")
        test, copies = call.arguments[0], list[Node]()
        for player in players:
            self._check_size(call, 0)
            word = uses[0].replaced_by(player)
            copy = complete(self._copy(test, {EACH: Argument(word, Name(word))}, through_arguments=True))
            copies.append(Prefix(test.text, "not", Prefix(test.text, "not", copy)))
        return Chain(call.text, copies[0], tuple(("+", copy) for copy in copies[1:])) if copies[1:] else copies[0]

    def _check_size(self, call: Call, more_parts: int) -> None:
        if self._parts + more_parts > MAX_EXPANDED_PARTS:
            raise call.text.marked_error(
                f"with their arguments put in, the definitions come to over {MAX_EXPANDED_PARTS:,} numbers, names and "
                "operations, which is the most"
            )

    def needs_arguments(self, use: Name) -> InputError:
        """The error for a definition's name with no brackets after it."""
        return use.text.marked_error(f"{use.text.quoted} needs arguments, as in {self._usage(use.text.value)}")

    def _usage(self, name: str) -> str:
        return f"{name}({', '.join(self._definitions[name].parameters)})"

    def _check_count(self, call: Call) -> None:
        name = call.name.value
        if len(call.arguments) != len(parameters := self._definitions[name].parameters):
            takes = f"{self._usage(name)} takes {plural(len(parameters), 'argument')}"
            raise call.text.marked_error(f"wrong number of arguments for '{name}': {takes}, not {len(call.arguments)}")

    def _copy(
        self, node: Node, arguments: Mapping[str, Argument], *, through_arguments: bool = False
    ) -> Recursion[Node]:
        self._parts += 1
        if isinstance(node, Name) and node.text.value in arguments:
            return arguments[node.text.value]
        if isinstance(node, Argument) and through_arguments:
            inner = bare((yield self._copy(node.node, arguments, through_arguments=True)))
            return Argument(inner.text, inner)
        copies: list[Node] = []
        for child in _children(node):
            copies.append((yield self._copy(child, arguments, through_arguments=through_arguments)))
        if isinstance(node, Call) and (function := arguments.get(node.name.value)):  # as in `suit(north)`
            if not isinstance(function.node, Name):
                raise function.text.marked_error(
                    f"{node.text.quoted} needs a function here, not {function.text.quoted}"
                )
            node = node._replace(name=function.text)
        return _with_children(node, copies)


def with_words_put_in(call: Call, operands: Container[int]) -> tuple[Call, Text]:
    """A copied call of a game's function, and its text as if its words had been written in place of the parameters."""
    arguments = tuple(node if place in operands else bare(node) for place, node in enumerate(call.arguments))
    opening, closing = "{}" if call.text.value.endswith("}") else "()"
    written = f"{call.name.value}{opening}{', '.join(node.text.value for node in arguments)}{closing}"
    return Call(call.text, call.name, arguments), Text.of(Source(written, call.text.source.file))


def _is_leaf(node: Node) -> bool:
    """Whether an argument is known by its text. One with parts may have other parameters in it."""
    return not _children(bare(node))


def _nodes_in(tree: Node, *, through_arguments: bool = False) -> Iterator[Node]:
    waiting = [tree]
    while waiting:
        yield (node := waiting.pop())
        waiting += reversed(_children(bare(node) if through_arguments else node))


def _children(node: Node) -> list[Node]:
    match node:
        case Call():
            return list(node.arguments)
        case Prefix():
            return [node.operand]
        case Chain():
            return [node.first, *(operand for _, operand in node.rest)]
        case Conditional():
            return [*(part for case in node.cases for part in case), node.otherwise]
        case Category():
            return list(node.tests)
    return []


def _with_children(node: Node, children: list[Node]) -> Node:
    """A new node like another, with other children in the order of `_children`."""
    match node:
        case Call():
            return node._replace(arguments=tuple(children), copied=True)
        case Prefix():
            return node._replace(operand=children[0])
        case Chain():
            operators = (operator for operator, _ in node.rest)
            return Chain(node.text, children[0], tuple(zip(operators, children[1:], strict=True)))
        case Conditional():
            return Conditional(node.text, tuple(zip(children[:-1:2], children[1::2], strict=True)), children[-1])
        case Category():
            return node._replace(tests=tuple(children))
    return node._replace()
