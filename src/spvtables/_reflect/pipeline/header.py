"""One header for C and C++ with all that a pipeline's host needs."""

from collections.abc import Iterable

from spvtables._core.errors import brief
from spvtables._reflect.host.c_header import Header
from spvtables._reflect.host.errors import LayoutError
from spvtables._reflect.host.shapes import Shapes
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
    types = [type for binding in pipeline.bindings for type in _types_of(binding)]
    _add_blocks(
        header, [*types, *(block.type for block in pipeline.push_constants), *pipeline.other_blocks]
    )
    return header.text()


def _types_of(binding: Binding) -> list[Type]:
    """A block with another name than the merged one is another view of the slot."""
    others = (
        each.type
        for each in binding.resources
        if each.type.name != binding.type.name or each.count is None
    )
    return [binding.type, *others]


def _add_blocks(header: Header, types: Iterable[Type]) -> None:
    by_module: dict[int, list[Type]] = {}
    for type in types:
        if type.kind == "struct":
            by_module.setdefault(id(type._table), []).append(type)
    for blocks in by_module.values():
        shapes, laid_out = Shapes(), []
        for type in blocks:
            try:
                laid_out.append(shapes.of(type))
            except LayoutError as error:
                raise LayoutError(f"{type}: {error}") from None
        header.add_blocks(shapes, dict.fromkeys(laid_out))
