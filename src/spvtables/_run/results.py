"""What `run` gives."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum
from html import escape
from typing import Any

from spvtables._core.errors import UnknownNameError, brief, printable, suggestion
from spvtables._core.limits import MAX_NOTEBOOK_ROWS
from spvtables._core.notebook import preformatted
from spvtables._core.pickling import public
from spvtables._run.counts import Counts
from spvtables._run.traces import Trace


class _NoSuchKey(UnknownNameError, KeyError):
    __str__ = UnknownNameError.__str__


@public
class Keyed(Mapping[Any, Any]):
    """A read-only dict in which a value has several keys, such as a name and a location.

    Iterating gives only the first key of each.
    """

    def __init__(self, noun: str, entries: list[tuple[list[Any], Any]]) -> None:
        self._noun, self._entries = noun, entries

    def __getitem__(self, key: Any) -> Any:
        key = key.name if isinstance(key, Enum) else key
        found = [(keys.index(key), at) for at, (keys, _) in enumerate(self._entries) if key in keys]
        if found:
            return self._entries[min(found)[1]][1]
        names = [each for keys, _ in self._entries for each in keys if isinstance(each, str)]
        hint = printable(suggestion(key, names)) if isinstance(key, str) else ""
        raise _NoSuchKey(f"the run has no {self._noun} {brief(key)}{hint}")

    def __iter__(self) -> Iterator[Any]:
        """Where a name is another value's too, the next key stands for it."""
        return (
            next((key for key in keys if self[key] is value), keys[0])
            for keys, value in self._entries
        )

    def __len__(self) -> int:
        return len(self._entries)

    def __repr__(self) -> str:
        return repr(dict(self))


@public
@dataclass(frozen=True, eq=False, repr=False)
class RunResult:
    """What a run gave. `result[key]` is `result.resources[key]`.

    Attributes:
        resources: Each resource as it is afterwards, in the form that it was given in, by its
            name or its `(set, binding)`.
        outputs: A vertex or fragment shader's outputs, by name, location or built-in.
        discarded: For a fragment shader, which pixels it discarded. Their outputs are zero.
        printed: The lines of `debugPrintfEXT`, invocation by invocation.
        trace: What the invocation that `trace=` names did.
        counts: With `count=True`, how often each line and instruction ran.
    """

    resources: Keyed
    outputs: Keyed
    discarded: Any = None
    printed: list[str] = field(default_factory=list)
    trace: Trace | None = None
    counts: Counts | None = None
    # What a comparison must overlook. Only a run with checks knows.
    _undefined_bytes: Keyed | None = None
    _undefined_outputs: Keyed | None = None

    def __getitem__(self, key: Any) -> Any:
        return self.resources[key]

    def __contains__(self, key: Any) -> bool:
        return key in self.resources

    def __repr__(self) -> str:
        keys = ", ".join(printable(str(key)) for key in (*self.resources, *self.outputs))
        return f"<RunResult of {keys or 'nothing'}>"

    def __str__(self) -> str:
        values = (*self.resources.items(), *self.outputs.items())
        lines = [f"{printable(str(key))}: {_shown(value)}" for key, value in values]
        return "\n".join([*map(printable, self.printed), *lines])

    def _repr_html_(self) -> str:
        color = self.outputs.get(0) if self.discarded is not None else None
        if color is not None and color.ndim <= 3 and color.size:
            from spvtables._run.images.pictures import picture_html

            return picture_html(color)
        return preformatted(list(map(escape, str(self).split("\n")[:MAX_NOTEBOOK_ROWS])))


def _shown(value: Any) -> str:
    return str(value) if hasattr(value, "dtype") else printable(repr(value), 400)
