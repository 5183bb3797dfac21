"""Which modes an entry point has. The facts are in grammar/execution_modes.toml."""

from spvtables._analysis.interface.entry_points import Entry, entry_points
from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import OP
from spvtables._core.interface_facts import ModeChoice, ModeFacts
from spvtables._generated.execution_modes import MODE_CHOICES, MODES
from spvtables._validate.interface._wording import any_of, entry_name, mode_name, standalone
from spvtables._validate.interface.entry_points import is_conditional
from spvtables._validate.registry import checks_in_module, checks_module
from spvtables._validate.rules import Broken, Rule
from spvtables._validate.validation import Validation

TARGET = Rule(
    "mode-target",
    "An execution mode belongs to a function that an OpEntryPoint names.",
    immediate=False,
)
MODE_STAGE = Rule(
    "mode-stage",
    "Most execution modes are for certain stages, and Vulkan has a few of them for none. A mode "
    "holds for every entry point that shares the function.",
)
MISSING = Rule(
    "mode-missing",
    "Some stages need execution modes. A fragment shader states its origin, and a geometry or mesh "
    "shader states its primitives.",
    immediate=False,
)
CONFLICT = Rule(
    "mode-conflict",
    "An entry point has each execution mode once, or once for each float type. Of modes that are "
    "alternatives, such as DepthLess and DepthGreater, it has at most one.",
)

_ANYWHERE = ModeFacts()


def entries_by_function(snapshot: Snapshot) -> dict[int, dict[int | None, Entry]]:
    """For each function, its first entry point of each stage."""
    found: dict[int, dict[int | None, Entry]] = {}
    for entry in snapshot.derived(entry_points):
        found.setdefault(entry.function, {}).setdefault(entry.stage, entry)
    return found


@checks_in_module("ExecutionMode ExecutionModeId")
def _stage(v: Validation, words: Words) -> None:
    entries = v.snapshot.derived(entries_by_function).get(words[1])
    name, facts = mode_name(words[2]), MODES.get(words[2], _ANYWHERE)
    if not entries:
        message = f"{v.name(words[1])} is no entry point, so it cannot have {name}"
        raise Broken(TARGET, message, at=1, related=(words[1],))
    for entry in entries.values():
        if fault := _stage_fault(name, facts.stages, entry):
            raise Broken(MODE_STAGE, fault, at=2)
        if v.is_vulkan and (fault := _stage_fault(name, facts.vulkan_stages, entry)):
            on = entry.index if facts.vulkan_stages else None
            vuid = standalone(v, facts.vuid)
            raise Broken(MODE_STAGE, fault, at=0 if on else 2, vuid=vuid, on=on)
        if fault := _stage_fault(name, facts.advised, entry):
            v.warn(MODE_STAGE, fault, at=2)


def _stage_fault(name: str, stages: tuple[int, ...] | None, entry: Entry) -> str | None:
    if stages is None or entry.stage in stages:
        return None
    if not stages:
        return f"Vulkan does not allow {name}"
    return f"{name} is for the {any_of('ExecutionModel', stages)} stage, not {entry_name(entry)}"


@checks_module
def _modes_together(v: Validation) -> None:
    for entries in v.snapshot.derived(entries_by_function).values():
        first = next(iter(entries.values()))
        for mode in first.modes:
            _check_beside_others(v, first, mode)
        for entry in entries.values():
            for choice in MODE_CHOICES.values():
                if entry.stage in choice.stages:
                    _check_choice(v, entry, choice)


def _check_beside_others(v: Validation, entry: Entry, mode: int) -> None:
    facts, statements = MODES.get(mode, _ANYWHERE), entry.modes[mode]
    seen: set[Words] = set()
    for words in statements:
        key = words[3:4] if facts.repeats else ()
        if key in seen:
            twice = "twice for one float type" if facts.repeats else "twice"
            v.report(CONFLICT, f"{entry_name(entry)} has {mode_name(mode)} {twice}", words, at=2)
        seen.add(key)
    for other in facts.excludes:
        if other in entry.modes:
            v.report(CONFLICT, _both(entry, mode, other), statements[0], at=2)


def _check_choice(v: Validation, entry: Entry, choice: ModeChoice) -> None:
    present = [mode for mode in choice.modes if mode in entry.modes]
    say = v.warn if is_conditional(entry) else v.report
    if len(present) > 1:
        say(CONFLICT, _both(entry, *present[:2]), on=entry.index)
    elif choice.needed and not present and v.opcode_of(entry.function) == OP.Function:
        message = f"{entry_name(entry)} needs the mode {any_of('ExecutionMode', choice.modes)}"
        say(MISSING, message, on=entry.index)


def _both(entry: Entry, mode: int, other: int) -> str:
    return f"{entry_name(entry)} cannot have both {mode_name(mode)} and {mode_name(other)}"
