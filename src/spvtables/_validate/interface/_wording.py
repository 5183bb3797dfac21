"""The phrases that the checks in this folder share."""

from collections.abc import Iterable

from spvtables._analysis.interface.entry_points import Entry
from spvtables._binary.tables.spellings import name_of
from spvtables._core.errors import brief
from spvtables._validate.context import Context, either


def standalone(v: Context, ending: str | None) -> str | None:
    """The whole VUID of one of Vulkan's standalone rules, if Vulkan is the environment."""
    return f"VUID-StandaloneSpirv-{ending}" if ending and v.is_vulkan else None


def any_of(table: str, numbers: Iterable[int]) -> str:
    """Enumerants in words, such as "Input or Output"."""
    return either(name_of(table, number) for number in numbers if number >= 0)


def decoration_name(decoration: int) -> str:
    return name_of("Decoration", decoration)


def mode_name(mode: int) -> str:
    return name_of("ExecutionMode", mode)


def storage_name(storage_class: int | None) -> str:
    return "no storage class" if storage_class is None else name_of("StorageClass", storage_class)


def entry_name(entry: Entry) -> str:
    """Such as "the Fragment entry point 'main'"."""
    stage = "graph" if entry.stage is None else name_of("ExecutionModel", entry.stage)
    return f"the {stage} entry point {brief(entry.name)}"


def target_name(v: Context, id: int, member: int | None) -> str:
    return v.name(id) if member is None else f"member {member} of {v.name(id)}"


def made_by(v: Context, id: int) -> str:
    """What an id is, such as "an OpConstant"."""
    return f"an {name_of('Op', v.opcode_of(id))}"
