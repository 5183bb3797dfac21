"""One header for C and C++ with all that a pipeline's host needs."""

from spvtables._core.errors import brief
from spvtables._reflect.host.c_header import Header
from spvtables._reflect.host.errors import LayoutError
from spvtables._reflect.host.shapes import Shape, Shapes
from spvtables._reflect.pipeline.results import Binding, Pipeline
from spvtables._reflect.types import Type
from spvtables._reflect.vulkan import stage_words


def pipeline_header(pipeline: Pipeline, *, prefix: str = "") -> str:
    """A header for C and C++ that declares each struct of a pipeline once.

    It also has a macro for each set, binding, location, specialisation id and push-constant range.

    Args:
        pipeline: What `pipeline` returned.
        prefix: Goes before the name of every struct, and in capitals before that of every macro.

    Raises:
        LayoutError: A block has no layout in bytes.
    """
    if not isinstance(pipeline, Pipeline):
        raise TypeError(f"expected what pipeline() returns, got {brief(pipeline)}")
    header = Header(prefix)
    for binding in pipeline.bindings:
        for name in binding.names or [f"set{binding.set}_slot{binding.binding}"]:
            count = None if binding.count == 1 else binding.count
            header.add_constants(
                name, {"set": binding.set, "binding": binding.binding, "count": count}
            )
    for side, attributes in (("in", pipeline.vertex_inputs), ("out", pipeline.fragment_outputs)):
        # A matrix or an array has several attributes, and goes by its first.
        firsts = {each.name or f"{each.location}": each for each in reversed(attributes)}
        for name, each in reversed(firsts.items()):
            header.add_constants(f"{side}_{name}", {"location": each.location})
    for spec_id, names in pipeline.spec_names:
        for name in names or [f"constant{spec_id}"]:
            header.add_constants(name, {"spec_id": spec_id})
    for span in pipeline.push_constant_ranges:
        name = "push_" + stage_words(span.stages).replace(" and ", "_")
        header.add_constants(
            name, {"offset": span.offset, "size": span.size, "stages": int(span.stages)}
        )
    named = [(type, each.names[:1]) for each in pipeline.bindings for type in _types_of(each)]
    named += [(each.type, []) for each in pipeline.push_constants]
    _add_blocks(header, [*named, *((type, []) for type in pipeline.other_blocks)])
    return header.text()


def _types_of(binding: Binding) -> list[Type]:
    """A block with another name than the merged one is another view of the slot."""
    others = (
        each.type
        for each in binding.resources
        if each.type.name != binding.type.name or each.count is None
    )
    return [binding.type, *others]


def _add_blocks(header: Header, blocks: list[tuple[Type, list[str]]]) -> None:
    """Each type comes with its slot's name, if it has one.

    That tells different blocks of one name apart. Slang calls many just `StructuredBuffer`.
    """
    by_module: dict[int, tuple[Shapes, dict[Shape, list[str]]]] = {}
    layouts: dict[str | None, set[tuple[object, ...]]] = {}
    for type, names in blocks:
        if type.kind == "struct":
            shapes, found = by_module.setdefault(id(type._table), (Shapes(), {}))
            try:
                shape = shapes.of(type)
            except LayoutError as error:
                raise LayoutError(f"{type}: {error}") from None
            if shape not in found:
                found[shape] = names
                members = ((each.name, str(each.type), each.offset) for each in type.members)
                layouts.setdefault(type.name, set()).add(tuple(members))

    def name_for(type: Type, names: list[str]) -> str | None:
        is_shared = len(layouts[type.name]) > 1 and names and names[0] != type.name
        return "_".join(filter(None, (type.name, *names))) if is_shared else None

    for shapes, found in by_module.values():
        header.add_blocks(
            shapes, {shape: name_for(shape.type, names) for shape, names in found.items()}
        )
