"""Python that would mean something else in a loop of the shader, whose body Python runs once."""

from spvtables._analysis.source.python_origins import file_and_line
from spvtables._build.emitting.constructs import Loop
from spvtables._build.emitting.emitter import Emitter
from spvtables._build.emitting.origins import caller, users_frame
from spvtables._build.expressions.carried import Carried
from spvtables._build.refusals import EditTypeError
from spvtables._build.values import Expression, Value


class Names:
    """What the user's names stood for before a loop. `x = x + 1` changes only the name."""

    def __init__(self, e: Emitter) -> None:
        self._emitter, self._frame, self._start = e, users_frame(), len(e.code)
        self._before = {
            name: each
            for name, each in self._frame.f_locals.items()
            if issubclass(type(each), Expression) and each._language is e.language
        }

    def check(self, loop: Loop) -> None:
        now = self._frame.f_locals
        for name, old in self._before.items():
            new = now.get(name)
            if new is old or not isinstance(new, Value) or old._info.is_pointer:
                continue
            if isinstance(old, Carried):
                source = loop.at_start.get(old._cell)
                source = source if source == old._cell.current else None
            else:
                source = old._id if old._is_used else None
            if source is not None and new._id in self._computed_from(source):
                raise EditTypeError(
                    f"`{name} = ...` would start anew from the old {name} in each round; to keep "
                    "what a round has done, make it a b.carry() before the loop and write "
                    f"`{name}.value = ...`, and else give the result another name"
                )

    def _computed_from(self, source: int) -> set[int]:
        found = {source}
        for each, _ in self._emitter.code[self._start :]:
            if each.result_id and not found.isdisjoint(each.ids):
                found.add(each.result)
        return found - {source}


def check_is_tested_anew(e: Emitter, condition: object) -> None:
    """Python works out the argument of `while_(n > 0)` once, before the loop."""
    if isinstance(condition, Value) and condition._info.is_bool and not condition._is_global:
        for last, origin in e.code[-1:]:
            if last is condition._instruction and file_and_line(origin) == file_and_line(caller()):
                raise EditTypeError(
                    "this condition is worked out once, before the loop; to test it before each "
                    "round, write while_(lambda: ...)"
                )
