"""The push-constant ranges and the specialisation data of a pipeline."""

from collections.abc import Mapping

from spvtables._analysis.types.extents import round_up
from spvtables._analysis.values.sizes import wrong_sizes
from spvtables._binary.module import Module
from spvtables._reflect.host.layout import HostLayout
from spvtables._reflect.host.shapes import PUSH_ALIGNMENT
from spvtables._reflect.interface import PushConstant, SpecConstant
from spvtables._reflect.pipeline.blocks import Blocks
from spvtables._reflect.pipeline.results import PushConstantRange, SpecEntry
from spvtables._reflect.pipeline.stages import Findings, stages_of, union
from spvtables._reflect.reflection import Reflection
from spvtables._reflect.specialising import SpecValue
from spvtables._reflect.type_changes import quoted, shown
from spvtables._reflect.types import innermost
from spvtables._reflect.vulkan import NO_STAGE, ShaderStage, stage_words

_Declared = tuple[SpecConstant, ShaderStage]


def check_sizes(module: Module, reflection: Reflection, findings: Findings) -> None:
    """For the arrays that no stage shows to the outside, so call it after the other checks."""
    stages = stages_of(reflection.interface.entry_points)
    if not any(each.rule == "unknown-size" and each.stages & stages for each in findings.problems):
        for message in wrong_sizes(module, reflection.constants):
            where = f"in the module of the {stage_words(stages)} stage"
            findings.problem("unknown-size", stages, f"{where}, {message}")


def push_constants(reflections: list[Reflection], blocks: Blocks) -> list[PushConstant]:
    """Those that are used. All stages read the same bytes, unless they name different banks."""
    used = [
        (source, each)
        for source in reflections
        for each in source.interface.push_constants
        if each.stages
    ]
    banks: dict[int, list[tuple[Reflection, PushConstant]]] = {}
    for pair in used:
        banks.setdefault(pair[1].bank, []).append(pair)
    for sharing in banks.values():
        blocks.compare("the push constants", sharing)
    return [block for _, block in used]


def push_constant_ranges(blocks: list[PushConstant], findings: Findings) -> list[PushConstantRange]:
    """Each stage gets one span that covers its blocks, and stages with the same span share a range."""
    spans: dict[ShaderStage, tuple[int, int]] = {}
    for block in blocks:
        if block.size is None:
            subject = (
                f"the push constants {quoted(block.name)} of the {stage_words(block.stages)} stage"
            )
            findings.problem("unknown-size", block.stages, f"{subject} have no known size")
        for stage in block.stages if block.size else ():
            start = block.offset - block.offset % PUSH_ALIGNMENT
            end = round_up(block.offset + (block.size or 0), PUSH_ALIGNMENT)
            known_start, known_end = spans.get(stage, (start, end))
            spans[stage] = min(start, known_start), max(end, known_end)
    sharing: dict[tuple[int, int], ShaderStage] = {}
    for stage, span in spans.items():
        sharing[span] = sharing.get(span, NO_STAGE) | stage
    return [
        PushConstantRange(start, end - start, sharing[start, end]) for start, end in sorted(sharing)
    ]


def spec_names(reflections: list[Reflection]) -> dict[int, list[str]]:
    names: dict[int, dict[str | None, None]] = {}
    for reflection in reflections:
        for constant in reflection.interface.spec_constants:
            names.setdefault(constant.spec_id, {})[constant.name] = None
    return {spec_id: list(filter(None, names[spec_id])) for spec_id in sorted(names)}


def spec_entries(
    reflections: list[Reflection], given: Mapping[int, SpecValue], findings: Findings
) -> tuple[list[SpecEntry], bytes]:
    declared: dict[int, list[_Declared]] = {}
    for reflection in reflections:
        stages = stages_of(reflection.interface.entry_points)
        for constant in reflection.interface.spec_constants:
            declared.setdefault(constant.spec_id, []).append((constant, stages))
    entries, data = [], bytearray()
    for spec_id, alike in sorted(declared.items()):
        if not _has_one_value(alike, findings, is_given=spec_id in given):
            continue
        first = alike[0][0]
        value = given.get(spec_id, first.default)
        encoded = _encoded(first, value)
        if isinstance(value, tuple) and len(value) != first.type.count:
            message = (
                f"specialisation id {spec_id} has {len(value)} values, but its array has "
                f"{shown(first.type.count)} elements {_where(*alike[0])}"
            )
            findings.problem("spec-type", alike[0][1], message)
        data += bytes(-len(data) % (innermost(first.type).size or first.size or 1))
        stages = union(stages for _, stages in alike)
        names = list(dict.fromkeys(each.name for each, _ in alike if each.name))
        entries.append(
            SpecEntry(spec_id, len(data), len(encoded), first.type, value, stages, names)
        )
        data += encoded
    return entries, bytes(data)


def _encoded(constant: SpecConstant, value: SpecValue) -> bytes:
    if isinstance(value, tuple):
        each = innermost(constant.type).size or 1
        return b"".join(item.to_bytes(each, "little", signed=item < 0) for item in value)
    if isinstance(value, float):
        return HostLayout(constant.type).pack(value)
    size = max(constant.size, ((constant.type.width or 0) + 7) // 8)
    return value.to_bytes(size, "little", signed=value < 0)


def _has_one_value(alike: list[_Declared], findings: Findings, *, is_given: bool) -> bool:
    """Where the defaults differ, an entry would change all but one of them."""
    (first, first_stages), is_one = alike[0], True
    for other, stages in alike[1:]:
        subject, both = f"specialisation id {first.spec_id}", first_stages | stages
        here, there = _where(first, first_stages), _where(other, stages)
        if _kind(first) != _kind(other):
            message = f"{subject} is of type {first.type} {here}, but {other.type} {there}"
            findings.problem("spec-type", both, message)
        elif repr(first.default) != repr(other.default) and not is_given:
            message = f"{subject} defaults to {shown(first.default)} {here}, but to {shown(other.default)} {there}"
            findings.warning("spec-default", both, message)
            is_one = False
    return is_one


def _kind(constant: SpecConstant) -> tuple[str, int | None]:
    return str(innermost(constant.type)), constant.type.count


def _where(constant: SpecConstant, stages: ShaderStage) -> str:
    return f"in the {stage_words(stages)} stage ({quoted(constant.name)})"
