"""A value that can change inside branches and loops."""

from typing import Any

from spvtables._analysis.source.python_origins import Origin, file_and_line
from spvtables._build.emitting import flow
from spvtables._build.emitting.constructs import Cell
from spvtables._build.emitting.emitter import Emitter
from spvtables._build.emitting.origins import caller, users_frame
from spvtables._build.emitting.undoing import assign
from spvtables._build.expressions import subscripts
from spvtables._build.expressions.coercion import fit
from spvtables._build.refusals import EditTypeError
from spvtables._build.values import Argument, Expression, Key, Value
from spvtables._core.pickling import public


@public
class Carried(Expression):
    """A value that can change inside `if_`, `switch` and loops. `Builder.carry` makes one.

    It serves wherever a `Value` does. Change it with `+=` and the like, or by assigning to its
    `value` or to a part. The Builder writes the phis that this takes.
    """

    __slots__ = ("_assigned_at", "_cell", "_emitter", "_is_in_doubt")

    def __init__(self, emitter: Emitter, initial: "Value | Carried") -> None:
        self._emitter, self._language, self._info = emitter, emitter.language, initial._info
        self._cell: Cell = (
            initial._cell if isinstance(initial, Carried) else flow.new_cell(emitter, initial)
        )
        self._is_in_doubt = False
        self._assigned_at: Origin | None = None

    @property
    def value(self) -> Value:
        """What it is at the Builder's place. Assign a value, or anything that `constant` takes.

        Raises `EditError` for another type, and outside the `with` block that it was made in.
        """
        return self._now()

    @value.setter
    def value(self, new: Argument) -> None:
        e, here = self._emitter, caller()
        if isinstance(new, Carried):
            new._check_is_no_swap(here)
        with e.module._transaction():
            flow.write_cell(e, self._cell, fit(e, self._info, new, "a carried value"))
        self._assigned_at = here if e.origin is None else None

    def _check_is_no_swap(self, here: Origin) -> None:
        """In `a.value, c.value = c, a`, the second assignment would read the new `a`."""
        at = self._assigned_at
        if at and at[1] < here[1] and file_and_line(at) == file_and_line(here):
            raise EditTypeError(
                f"this line has already changed {self!r}; to assign what it was before, write "
                ".value on the right too, as in a.value, c.value = c.value, a.value"
            )

    def _after_update(self) -> "Carried":
        """What `p += 1` leaves in `p`. After `before = p`, nobody can tell what `before` should be."""
        names = users_frame().f_locals.items()
        if sum(each is self and name[0] != "_" for name, each in names) < 2:
            return self
        assign(self._emitter.module, self, "_is_in_doubt", True)
        return Carried(self._emitter, self)

    def _now(self) -> Value:
        if self._is_in_doubt:
            raise EditTypeError(
                f"{self!r} was changed under another name; write before = p.value to keep what it "
                "was, or p.value += ... to change it for all its names"
            )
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
