"""Makes each call of a Builder, and each of its `with` blocks, whole or not at all."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from functools import wraps
from typing import Any, Concatenate, Generic, ParamSpec, Protocol, TypeVar

from spvtables._binary.module import Module
from spvtables._build.emitting.origins import caller, place_of
from spvtables._core.errors import EditError


class _Building(Protocol):
    @property
    def _emitter(self) -> Any: ...


Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Self = TypeVar("Self", bound=_Building)


def assign(module: Module, owner: object, name: str, value: object) -> None:
    """Set an attribute in such a way that a failing call sets it back."""
    module._on_undo(setattr, owner, name, getattr(owner, name))
    setattr(owner, name, value)


def append(module: Module, items: list[Result], item: Result) -> None:
    """The same for a list."""
    module._on_undo(list.pop, items)
    items.append(item)


def put(module: Module, table: dict[Any, Result], key: object, value: Result) -> None:
    """The same for a key that `table` does not have yet."""
    module._on_undo(table.pop, key)
    table[key] = value


def whole_call(
    method: Callable[Concatenate[Self, Arguments], Result],
) -> Callable[Concatenate[Self, Arguments], Result]:
    """Runs a method in the module's transaction, which undoes it if it raises.

    Only the outermost call needs that, and it notes the user's line for all that it adds.
    """

    @wraps(method)
    def run(self: Self, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        e = self._emitter
        if e.origin is not None:
            return method(self, *args, **kwargs)
        e.origin = caller()
        try:
            with e.module._transaction():
                return method(self, *args, **kwargs)
        finally:
            e.origin = None

    return run


def whole_block(
    method: Callable[Concatenate[Self, Arguments], Iterator[Result]],
) -> Callable[Concatenate[Self, Arguments], AbstractContextManager[Result]]:
    """Turns a method that yields once into a `with` block that is undone if anything in it raises."""

    @wraps(method)
    def run(self: Self, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Block[Result]:
        steps = method(self, *args, **kwargs)
        return Block(self._emitter.module, self._emitter.unended, method.__name__, steps)

    return run


class Block(Generic[Result]):
    """It stays in `unended` until it ends, so that `finish` notices a missing `with`."""

    def __init__(
        self, module: Module, unended: "dict[Block[Any], None]", name: str, steps: Iterator[Result]
    ) -> None:
        self._module = module
        self._steps = steps
        self._name = name
        self._origin = caller()
        self._is_entered = False
        self._transaction = module._transaction()
        self._unended = unended
        self._unended[self] = None
        module._on_undo(self._unended.pop, self, None)

    def __enter__(self) -> Result:
        if self._is_entered:
            raise EditError(f"a block can be entered only once; call {self._name}() again")
        self._is_entered = True
        self._transaction.__enter__()
        try:
            return next(self._steps)
        except BaseException as failure:
            self._end(type(failure))
            raise

    def __exit__(self, failure: type[BaseException] | None, *details: object) -> None:
        try:
            if failure is None:
                next(self._steps, None)
        except BaseException as late_failure:
            failure = type(late_failure)
            raise
        finally:
            self._end(failure)

    def __iter__(self) -> Iterator[Result]:
        del self._unended[self]
        raise EditError(f"write `with b.{self._name}(...) as name:`, not a `for` or an assignment")

    def complaint(self) -> str:
        start = f"the {self._name}() at {place_of(self._origin)}"
        if self._is_entered:
            return f"{start} is still open; call finish() after its `with` block"
        return f"{start} did nothing; write `with b.{self._name}(...):`"

    def _end(self, failure: type[BaseException] | None) -> None:
        # The user may still hold the ids of an undone block, so they never get another meaning.
        next_id = self._module._next_id
        self._transaction.__exit__(failure)
        self._module._next_id = next_id
        self._unended.pop(self, None)
