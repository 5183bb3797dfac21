"""Finds the entry points that a caller means."""

from spvtables._analysis.interface.entry_points import Entry, entry_points
from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.module import Module
from spvtables._binary.tables.known import OP
from spvtables._binary.tables.spellings import name_of
from spvtables._binary.words.strings import string_end
from spvtables._core.errors import DecodeError, UnknownNameError, brief
from spvtables._reflect.interface import EntryPoint
from spvtables._reflect.vulkan import NO_STAGE, STAGE_OF_MODEL, ShaderStage

# Its name or its stage's, stages, an execution model, one of the module's own, or None for all.
EntryChoice = str | ShaderStage | int | EntryPoint | None

_NAME_AT = 3
_MOST_LISTED = 8
_STAGES = {str(each.name).removesuffix("_EXT").removesuffix("_KHR"): each for each in ShaderStage}


def chosen_entries(module: Module, choice: EntryChoice) -> list[Entry]:
    """Raises `UnknownNameError` if there is none, and `DecodeError` for one without a whole name."""
    snapshot = Snapshot.of(module)
    for index in snapshot.indices(OP.EntryPoint):
        words = snapshot.words[index]
        if len(words) <= _NAME_AT or not string_end(words, _NAME_AT):
            broken = module[index]
            raise DecodeError(f"OpEntryPoint: {broken.problem}", broken.offset or 0, index)
    entries = snapshot.derived(entry_points)
    if choice is None:
        return entries
    if isinstance(choice, str) and all(entry.name != choice for entry in entries):
        choice = _STAGES.get(choice.upper(), choice)
    if chosen := [entry for entry in entries if _matches(entry, choice)]:
        return chosen
    known = [_described(entry) for entry in entries[:_MOST_LISTED]]
    known += ["..."] * (len(entries) > _MOST_LISTED)
    wanted = brief(getattr(choice, "name", choice))
    raise UnknownNameError(f"there is no entry point {wanted}; it has {', '.join(known) or 'none'}")


def _matches(entry: Entry, choice: EntryChoice) -> bool:
    if isinstance(choice, EntryPoint):
        return (entry.name, entry.stage) == (choice.name, choice.model)
    if isinstance(choice, ShaderStage):
        return bool(STAGE_OF_MODEL.get(entry.stage, NO_STAGE) & choice)
    return choice in (entry.name, entry.stage)


def _described(entry: Entry) -> str:
    model = "graph" if entry.stage is None else name_of("ExecutionModel", entry.stage)
    return f"{brief(entry.name)} ({model})"
