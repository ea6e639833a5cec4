"""Recursion on a stack of its own, since expressions and definitions nest deeper than Python's calls may."""

from collections.abc import Generator
from typing import Any, TypeAlias, TypeVar

_Result = TypeVar("_Result")

Recursion: TypeAlias = Generator["Recursion[Any]", Any, _Result]
"""A function that writes `result = yield f(x)` where it would call `f(x)`. An error in `f` ends all its callers."""


def complete(call: "Recursion[_Result]") -> _Result:
    """The result of a call.

    >>> def depth(n):
    ...     return n and 1 + (yield depth(n - 1))
    >>> complete(depth(10_000))
    10000
    """
    stack: list[Recursion[Any]] = [call]
    result: Any = None
    while stack:
        try:
            stack.append(stack[-1].send(result))
            result = None
        except StopIteration as returned:
            stack.pop()
            result = returned.value
    return result  # type: ignore[no-any-return]
