"""A module's calls, as a result that can be kept."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

from spvtables._analysis.control.graphs import components, depth_first, is_cycle
from spvtables._core.ids import HasId, Id
from spvtables._core.pickling import public
from spvtables._graphs import dot, mermaid, notebook
from spvtables._graphs.drawing import draw_calls
from spvtables._graphs.result import GraphResult


@public
@dataclass(frozen=True, repr=False)
class CallGraph(GraphResult):
    """Which function of a module calls which. A function is known by its id.

    A method raises `SpirvError` for an id that is not one of `functions`.

    Attributes:
        functions: The ids in the module's order.
        calls: Each pair of a caller and a function that it calls, once.
        entry_points: The name and the function of each entry point.
    """

    functions: tuple[Id, ...]
    calls: tuple[tuple[Id, Id], ...]
    entry_points: tuple[tuple[str, Id], ...]
    _names: dict[int, str] = field(hash=False)

    _node_kind = "a function of this module"

    @property
    def order(self) -> list[Id]:
        """Every function, each after those that it calls, as far as recursion allows."""
        return [Id(function) for group in components(self._onward)[::-1] for function in group]

    def name_of(self, function: int | HasId) -> str:
        """The name of `function`, else that of its entry point, else "%" and its id."""
        return self._names[self._checked(function)]

    def callees(self, function: int | HasId) -> list[Id]:
        """The functions that `function` calls, or hands to an instruction that will call them."""
        return list(map(Id, self._onward[self._checked(function)]))

    def callers(self, function: int | HasId) -> list[Id]:
        """The functions that have `function` among their callees, in the module's order."""
        return list(map(Id, self._backward[self._checked(function)]))

    def reachable_from(self, function: int | HasId) -> list[Id]:
        """First `function` itself, and then all that it calls, directly or through others."""
        return list(map(Id, depth_first(self._onward, [self._checked(function)])[0]))

    def is_reachable(self, function: int | HasId) -> bool:
        """Whether `function` is an entry point, or can be reached from one."""
        return self._checked(function) in self._reached

    def is_recursive(self, function: int | HasId) -> bool:
        """Whether `function` calls itself, directly or through others."""
        return self._checked(function) in self._recursive

    def to_dot(self) -> str:
        """The graph in Graphviz's language."""
        return dot.write(draw_calls(self, self.functions))

    def to_mermaid(self) -> str:
        """The graph as a Mermaid flowchart."""
        return mermaid.write(draw_calls(self, self.functions))

    @cached_property
    def _onward(self) -> dict[int, list[int]]:  # type: ignore[override]
        found: dict[int, list[int]] = {function: [] for function in self.functions}
        for caller, callee in self.calls:
            found[caller].append(callee)
        return found

    @cached_property
    def _reached(self) -> set[int]:
        return set(depth_first(self._onward, [start for _, start in self.entry_points])[0])

    @cached_property
    def _recursive(self) -> set[int]:
        cycles = (group for group in components(self._onward) if is_cycle(self._onward, group))
        return {function for group in cycles for function in group}

    def __repr__(self) -> str:
        return f"<CallGraph: {len(self.functions)} functions, {len(self.calls)} calls>"

    def _repr_html_(self) -> str:
        return notebook.picture_html(draw_calls(self, self.functions), repr(self))
