"""A value that can change inside branches and loops."""

from typing import Any

from spvtables._build.emitting import flow
from spvtables._build.emitting.emitter import Emitter
from spvtables._build.expressions import subscripts
from spvtables._build.expressions.coercion import fit
from spvtables._build.values import Argument, Expression, Key, Value
from spvtables._core.pickling import public


@public
class Carried(Expression):
    """A value that can change inside `if_`, `switch` and loops. `Builder.carry` makes one.

    It serves wherever a `Value` does. Change it with `+=` and the like, or by assigning to its
    `value` or to a part. The Builder writes the phis that this takes.
    """

    __slots__ = ("_cell", "_emitter")

    def __init__(self, emitter: Emitter, initial: Value) -> None:
        self._emitter, self._language, self._info = emitter, emitter.language, initial._info
        self._cell = flow.new_cell(emitter, initial)

    @property
    def value(self) -> Value:
        """What it is at the Builder's place. Assign a value, or anything that `constant` takes.

        Raises `EditError` for another type, and outside the `with` block that it was made in.
        """
        return self._now()

    @value.setter
    def value(self, new: Argument) -> None:
        e = self._emitter
        with e.module._transaction():
            flow.write_cell(e, self._cell, fit(e, self._info, new, "a carried value"))

    def _now(self) -> Value:
        with self._emitter.module._transaction():
            return flow.read_cell(self._emitter, self._cell)

    def __setitem__(self, key: Key, part: Argument) -> None:
        e = self._emitter
        with e.module._transaction():
            if self._info.is_pointer:
                subscripts.write(e, self, key, part)
            else:
                self.value = subscripts.with_part(e, self._now(), key, part)

    def __setattr__(self, name: str, part: Any) -> None:
        if name[0] == "_" or name == "value":
            object.__setattr__(self, name, part)
        else:
            self[subscripts.key_for(self._emitter, self, name)] = part

    def __hash__(self) -> int:
        return id(self)

    def __repr__(self) -> str:
        return f"<Carried %{self._cell.current}: {self._language.type_name(self._info.id)}>"
