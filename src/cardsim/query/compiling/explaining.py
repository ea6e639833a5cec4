"""A program that counts how many deals each top-level part of a condition keeps."""

from typing import NamedTuple

from cardsim.model.program import Program
from cardsim.query.compiling.binding import Binder
from cardsim.query.compiling.graph import Graph
from cardsim.query.compiling.planning import Planner
from cardsim.query.game import Dealing
from cardsim.query.parsing.syntax import Chain, Name, Node
from cardsim.query.questions import Questions
from cardsim.text.located import Text


class Part(NamedTuple):
    """A part of the condition, and the names of the tallies that count for it."""

    text: Text
    alone: str | None
    """The tally of whether it holds, over all deals. A part that needs a solver has none."""
    so_far: str
    """The tally of the deals that meet it and all the parts listed before it."""


def explain(graph: Graph, dealing: Dealing, questions: Questions) -> tuple[Program, list[Part]]:
    """The program, and the parts in the order in which it tests them: those that need a solver come last."""
    planner = Planner(graph, dealing, Binder(graph, dealing, questions))
    binder, assembler = planner.binder, planner.assembler
    nodes = top_parts(binder, questions)
    terms = sorted(((node.text, binder.bind(node)) for node in nodes), key=lambda pair: pair[1].slow)
    parts = [Part(text, None if term.slow else f"alone {n}", f"so far {n}") for n, (text, term) in enumerate(terms)]
    planner.expect([term for _, term in terms])
    for part, (_, term) in zip(parts, terms, strict=True):
        if part.alone:
            assembler.tally(part.alone, [graph.truth(term.value)])
    for part, (_, term) in zip(parts, terms, strict=True):
        assembler.require(binder.operators.possibilities(term)[0])
        assembler.require(term.value)
        assembler.tally(part.so_far, [])
    return planner.program(), parts


def top_parts(binder: Binder, questions: Questions) -> list[Node]:
    """The parts that the conditions join with `and` at their top level."""
    nodes: list[Node] = []
    for node in map(binder.tree, questions.conditions):
        while isinstance(node, Name) and (body := binder.body(node.text.value)):
            node = body
        is_and = isinstance(node, Chain) and node.rest[0][0] == "and"
        nodes += [node.first, *(operand for _, operand in node.rest)] if isinstance(node, Chain) and is_and else [node]
    return nodes
