"""Stand-ins for `min`, `max` and `int` on plain numbers. They have the types and the results of Numba's own."""

import operator
from collections.abc import Callable
from typing import Any

from numba import types
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.cpython.builtins import do_minmax
from numba.extending import lower_builtin


def _stand_in(result_type: Callable[..., Any], emit: Callable[..., Any]) -> Callable[..., None]:
    """A new function for kernels to call. `result_type` is given the typing context and the arguments' types."""

    def function(*_: Any) -> None:
        """It is only a name for Numba to look up."""

    class Typing(AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, arguments: Any, _: Any) -> Any:
            are_numbers = all(isinstance(kind, types.Integer | types.Float | types.Boolean) for kind in arguments)
            return result_type(self.context, *arguments)(*arguments) if are_numbers else None

    infer_global(function, types.Function(Typing))
    lower_builtin(function, types.VarArg(types.Any))(emit)
    return function


def _extreme(comparison: Any) -> Callable[..., None]:
    return _stand_in(
        lambda context, *kinds: context.unify_types(*kinds),
        lambda context, builder, signature, values: do_minmax(context, builder, signature.args, values, comparison),
    )


STAND_INS = {
    "min": _extreme(operator.lt),
    "max": _extreme(operator.gt),
    "int": _stand_in(
        lambda _, kind: kind if isinstance(kind, types.Integer) else types.intp,
        lambda context, builder, signature, values: context.cast(
            builder, values[0], signature.args[0], signature.return_type
        ),
    ),
}
"""By the name of the builtin."""
