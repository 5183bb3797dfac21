"""`link`: the steps from several modules to one."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from spvtables._binary.codec import decode
from spvtables._binary.module import Module
from spvtables._binary.tables.known import CAPABILITY
from spvtables._core.errors import DecodeError, printable
from spvtables._edit.declaring import complete_interfaces
from spvtables._ir.lift import lift
from spvtables._ir.nodes import Node
from spvtables._ir.program import Program
from spvtables._link.checking import check_result
from spvtables._link.errors import LinkError, raise_any
from spvtables._link.joining import clashes, joined, substitute
from spvtables._link.leftovers import drop_exports, drop_idle_capabilities
from spvtables._link.merging import Merger
from spvtables._link.needs import Needs
from spvtables._link.parts import Part, listed, parts_of
from spvtables._link.resolving import Resolution
from spvtables._link.slots import share_slots
from spvtables._link.workgroups import keep_sizes_apart
from spvtables._optimize.debug import forget

if TYPE_CHECKING:
    from spvtables._binary.words.framing import Binary


def link(
    modules: Iterable[Module | Binary],
    *,
    create_library: bool = False,
    allow_partial_linkage: bool = False,
    names: Sequence[str] | None = None,
) -> Module:
    """A new module with the entry points of all `modules`, and each import replaced by its export.

    Equal types and constants become one. Of a module without entry points, only what is needed is
    taken. The result has the highest of the versions, and the inputs are not changed.

    Args:
        modules: Valid modules, or their bytes.
        create_library: Keep every export, so that the result can be linked again. That is also
            done if no module has an entry point.
        allow_partial_linkage: Keep an import that no module exports.
        names: What messages call the modules, such as their files. By default "modules[0]" and so on.

    Raises:
        LinkError: A module is not valid; an import is missing, defined twice or of another type;
            or entry points, memory models or resources clash.
    """
    if isinstance(modules, (Module, bytes, bytearray, str)):
        raise TypeError(f"expected a list of modules, not one {type(modules).__name__}")
    given = list(modules)
    titles = [f"modules[{at}]" for at in range(len(given))] if names is None else names
    titles = [printable(str(each)) for each in titles]
    if len(titles) != len(given):
        raise ValueError(f"there are {len(given)} modules, but {len(titles)} names")
    if not given:
        raise LinkError("there is no module to link")
    inputs = list(map(_decoded, given, titles))
    parts = parts_of(inputs, titles)
    raise_any(list(clashes(parts)))
    program = _linked(parts, create_library or parts[0].is_library, allow_partial_linkage)
    linked = lift(program, renumber=True)
    complete_interfaces(linked)
    is_shader = {CAPABILITY.Kernel, CAPABILITY.Linkage}.isdisjoint(program.capabilities)
    check_result(linked, inputs, listed(titles), is_shader=is_shader)
    return linked


def _decoded(data: Module | Binary, name: str) -> Module:
    try:
        return data if isinstance(data, Module) else decode(data)
    except DecodeError as error:
        raise LinkError(f"{name} is no module: {error}") from error


def _linked(parts: list[Part], is_library: bool, may_be_partial: bool) -> Program:
    merger = Merger([node for part in parts for node in part.program.globals])
    resolution = Resolution(parts, merger)
    replacements = resolution.replacements
    needs = Needs(parts, replacements)
    roots = [node for part in parts if not part.is_library for node in part.declarations]
    needed = needs.reached(roots + resolution.exports * is_library)
    used = {needs.part_of[node] for node in needed}
    # A library that gives nothing adds no capabilities either.
    givers = [part for part in parts if part in used or is_library]
    needed = needs.reached([*needed, *(node for part in givers for node in _remarks_of(part))])
    faults = resolution.faults(needed, may_be_missing=may_be_partial)
    raise_any(faults or resolution.repeated * is_library)
    share_slots(parts, needs, merger, replacements)
    replacements = {node: _last(node, replacements) for node in replacements if node in needed}
    for gone, kept in replacements.items():
        merger.unite(kept, gone)

    program = joined(givers, needed.keys() - replacements.keys())
    forget(_only_described(givers, needed), program)
    replacements |= merger.replacements(program.globals)
    keep_sizes_apart(givers, replacements)
    substitute(program, replacements)
    if not is_library:
        drop_exports(program)
        whole = [part.program for part in parts if not part.is_library]
        drop_idle_capabilities(program, {c for each in whole for c in each.capabilities})
    return program


def _remarks_of(part: Part) -> Iterator[Node]:
    """What speaks of a module as a whole: its source text, and its debug information."""
    yield from (node for node in part.program.preamble if not node.id)
    yield from (node for node in part.program.globals if node.ext)


def _only_described(parts: list[Part], needed: dict[Node, None]) -> Iterator[Node]:
    """The functions and variables that are left behind, though debug information names them."""
    for part in parts:
        for node in (*part.program.variables, *part.program.functions):
            if node not in needed and any(user.ext for user in node.users):
                yield node


def _last(node: Node, replacements: dict[Node, Node]) -> Node:
    while node in replacements:
        node = replacements[node]
    return node
