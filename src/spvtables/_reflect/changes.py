"""How two interfaces differ for the host, whatever their ids and names."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import attrgetter
from typing import Any, TypeVar

from spvtables._binary.module import Module
from spvtables._core.ids import Id
from spvtables._reflect.interface import EntryPoint, Interface, SpecConstant, Variable
from spvtables._reflect.pipeline.results import Pipeline
from spvtables._reflect.reflection import reflect
from spvtables._reflect.stage_variables import StageVariable, one_vertex
from spvtables._reflect.type_changes import TypeChanges, changed, paired, quoted, shown
from spvtables._reflect.types import Type, base_of
from spvtables._reflect.vulkan import stage_words

_Layout = TypeVar("_Layout", Module, Interface, Pipeline, Type)

# The fields that the host depends on, beside the type and what tells an item from the others.
_RESOURCE = "kind count stages read_only write_only input_attachment_index offset"
_ENTRY_POINT = "local_size local_size_spec_ids uses_resource_heap uses_sampler_heap"
_STAGE_VARIABLE = "interpolation per_primitive semantic"


def same_layout(old: _Layout, new: _Layout) -> bool:
    """Whether two layouts are the same to the host: `layout_changes` is empty.

    Args:
        old: A module, an `Interface`, a `Pipeline` or a `Type`.
        new: Another of the same class.

    Raises:
        TypeError: They are not two of one of those classes.
    """
    return next(_changes(old, new), None) is None


def layout_changes(old: _Layout, new: _Layout) -> list[str]:
    """A sentence for each way in which two layouts differ for the host.

    Ids, the order of declarations and new names are no change. A name that has moved to another
    offset, binding or location is one.

    Args:
        old: A module, an `Interface`, a `Pipeline` or a `Type`.
        new: Another of the same class.

    Raises:
        TypeError: They are not two of one of those classes.
    """
    return list(_changes(old, new))


def _changes(old: object, new: object) -> Iterator[str]:
    if isinstance(old, Type) and isinstance(new, Type):
        return TypeChanges().between(old, new, str(new))
    if isinstance(old, Interface) and isinstance(new, Interface):
        return _InterfaceChanges().between(old, new)
    if isinstance(old, Module) and isinstance(new, Module):
        return _changes(reflect(old), reflect(new))
    if isinstance(old, Pipeline) and isinstance(new, Pipeline):
        return _InterfaceChanges().between_pipelines(old, new)
    given = f"{type(old).__name__} and {type(new).__name__}"
    raise TypeError(f"expected two modules, interfaces, pipelines or types, not {given}")


class _InterfaceChanges:
    def __init__(self) -> None:
        self._types = TypeChanges()

    def between(self, old: Interface, new: Interface) -> Iterator[str]:
        entries = paired(old.entry_points, new.entry_points, _entry_name)
        for before, after in entries:
            if before and after:
                yield from self._entry_point(before, after)
            else:
                yield f"{_entry_name(before or after)} was {'added' if after else 'removed'}"
        yield from self._items(old.resources, new.resources, _slot, _RESOURCE)
        yield from self._items(old.push_constants, new.push_constants, _push_block, "stages bank")
        for before, after in zip(old.push_constants, new.push_constants, strict=False):
            if (bases := (base_of(before.type), base_of(after.type)))[0] != bases[1]:
                yield "the push constants moved from byte {} to byte {}".format(*bases)
        yield from self._items(old.spec_constants, new.spec_constants, _spec_id, "default")
        yield from self._items(_for_host(old), _for_host(new), _storage, "stages")
        for before, after in paired(old.heap_blocks, new.heap_blocks, str, lambda _: "any"):
            subject = f"{after or before} (resource heap)"
            if before and after:
                yield from self._types.between(before, after, subject)
            else:
                yield f"{subject} was {'added' if after else 'removed'}"

    def between_pipelines(self, old: Pipeline, new: Pipeline) -> Iterator[str]:
        yield from self.between(_merged(old), _merged(new))
        for before, after in paired(old.bindings, new.bindings, _slot):
            # The resources say it themselves, unless the caller gave the count.
            if before and after and any(each.count is None for each in after.resources):
                yield from changed(before, after, "count", _slot(after))

    def _entry_point(self, old: EntryPoint, new: EntryPoint) -> Iterator[str]:
        name = _entry_name(new)
        yield from changed(old, new, _ENTRY_POINT, name)
        for side, before, after in (
            ("input", old.inputs, new.inputs),
            ("output", old.outputs, new.outputs),
        ):
            for sentence in self._items(
                _located(before), _located(after), _location, _STAGE_VARIABLE, f"{side} "
            ):
                yield f"{name}: {sentence}"

    def _items(
        self,
        old: Sequence[Any],
        new: Sequence[Any],
        place: Callable[[Any], str],
        fields: str,
        noun: str = "",
    ) -> Iterator[str]:
        """Items are paired by name and place, then by name, then by place."""
        keys = (lambda each: (each.name, place(each)), lambda each: each.name or None, place)
        for before, after in paired(old, new, *keys):
            either = after or before
            subject = f"{noun}{quoted(either.name)} ({place(either)})".lstrip()
            if not (before and after):
                yield f"{subject} was {'added' if after else 'removed'}: {_summary(either)}"
                continue
            if place(before) != place(after):
                yield f"{noun}{quoted(after.name)} moved from {place(before)} to {place(after)}"
            yield from changed(before, after, fields, subject)
            yield from self._types.between(before.type, after.type, subject)


def _merged(pipeline: Pipeline) -> Interface:
    """What the stages use, in an order that does not depend on how they were given."""
    by_stage = attrgetter("stages")
    resources = (each for binding in pipeline.bindings for each in binding.resources)
    constants = [
        SpecConstant(Id(0), min(each.names, default=None), each.spec_id, each.type, each.value)
        for each in pipeline.spec_entries
    ]
    return Interface(
        pipeline.entry_points,
        sorted(resources, key=by_stage),
        sorted(pipeline.push_constants, key=by_stage),
        constants,
    )


def _summary(item: Any) -> str:
    return f"{shown(item.kind)} {item.type}" if hasattr(item, "kind") else str(item.type)


def _entry_name(entry: Any) -> str:
    stage = stage_words(entry.stage) if entry.stage else shown(entry.model or "graph").lower()
    return f"{stage} entry point {quoted(entry.name)}"


def _slot(resource: Any) -> str:
    return f"set {resource.set}, binding {resource.binding}"


def _push_block(_: object) -> str:
    return "push constants"


def _spec_id(constant: Any) -> str:
    return f"specialisation id {constant.spec_id}"


def _storage(variable: Variable) -> str:
    location = "" if variable.location is None else f" at location {variable.location}"
    return f"{shown(variable.storage_class)}{location}"


def _for_host(face: Interface) -> list[Variable]:
    """Workgroup memory is the shader's own affair."""
    shared = (each for each in face.variables if shown(each.storage_class) != "Workgroup")
    return [*face.uniforms, *shared]


def _located(variables: Iterable[StageVariable]) -> list[StageVariable]:
    """Built-ins need nothing of the host."""
    return [each for each in variables if _start(each) is not None]


def _start(variable: StageVariable) -> int | None:
    members = one_vertex(variable).members
    first = members[0].location if members else None
    return variable.location if first is None else first


def _location(variable: StageVariable) -> str:
    parts = [f"{'patch ' * variable.patch}location {_start(variable)}"]
    parts += [f"component {variable.component}"] * bool(variable.component)
    parts += [f"index {variable.index}"] * bool(variable.index)
    return ", ".join(parts)
