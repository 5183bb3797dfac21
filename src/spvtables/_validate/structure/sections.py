"""Declarations stand in their sections, in order, and code stands in functions."""

from bisect import bisect_left

from spvtables._analysis.source.debug_sets import (
    is_debug_information,
    is_local_debug_instruction,
    is_non_semantic,
)
from spvtables._binary.operands.anatomy import Anatomy
from spvtables._binary.tables.known import OP
from spvtables._generated.roles import (
    BODY_STARTS,
    EXTENDED,
    GLOBAL_OR_LOCAL,
    SECTION_NAMES,
    SECTIONS,
)
from spvtables._validate.rules import Rule
from spvtables._validate.validation import Validation

SECTION_ORDER = Rule(
    "section-order",
    "A module holds, in this order: capabilities, extensions, imports, the memory model, entry "
    "points, execution modes, debug information, decorations, then types, constants and global "
    "variables, and last the functions. edit.add_instruction() puts a declaration in its place.",
    is_always_a_cause=True,
)

_GLOBALS = SECTION_NAMES.index("globals")
CODE = len(SECTION_NAMES)
_IN_WORDS = {"globals": "types, constants and global variables", "processes": "OpModuleProcessed"}


def check_sections(v: Validation) -> bool:
    """Says whether no code stands before the first function."""
    words = v.snapshot.words
    starts = v.snapshot.indices(*BODY_STARTS, OP.GraphEntryPointARM)
    code_start = starts[0] if starts else len(words)
    section_at = [_GLOBALS] * code_start
    for anatomy, indices in v.snapshot.alike.items():
        if (sections := anatomy.notes.get(sections_of)) is None:
            sections = anatomy.notes[sections_of] = sections_of(anatomy)
        first, last = sections
        if last == CODE and indices[0] >= code_start:
            continue
        if first == _GLOBALS and indices[-1] < code_start:
            continue
        split = bisect_left(indices, code_start)
        for index in indices[:split]:
            section_at[index] = first
        if last < CODE and split < len(indices):
            _misplaced(v, indices[split], first, "but it stands after a function has begun")
    if CODE in section_at:
        index = section_at.index(CODE)
        v.report(SECTION_ORDER, f"{v.subject(words[index])} must stand in a function", index)
        return False
    if section_at != sorted(section_at):
        _report_disorder(v, section_at)
    return True


def sections_of(anatomy: Anatomy) -> tuple[int, int]:
    """The first and the last section that it may stand in."""
    opcode, ext_set = anatomy.opcode, anatomy.ext_set
    if opcode in EXTENDED and ext_set:
        if is_local_debug_instruction(ext_set, anatomy.ext_number):
            return CODE, CODE
        if is_debug_information(ext_set) and "Graph" not in ext_set.pattern:
            return _GLOBALS, _GLOBALS
        return _GLOBALS if is_non_semantic(ext_set) else CODE, CODE
    if opcode in GLOBAL_OR_LOCAL:
        return _GLOBALS, CODE
    section = SECTIONS.get(opcode, CODE)
    return section, section


def _report_disorder(v: Validation, section_at: list[int]) -> None:
    """Names the first instruction of each run that comes too late."""
    latest, is_in_run = 0, False
    # One that stands among the functions has been reported already.
    for model in [at for at in v.snapshot.indices(OP.MemoryModel)[:1] if at < len(section_at)]:
        for index in [at for at in range(model) if section_at[at] > section_at[model]][:1]:
            _misplaced(v, index, section_at[index], "so it must follow the OpMemoryModel")
            return
    for index, section in enumerate(section_at):
        if section >= section_at[latest]:
            latest, is_in_run = index, False
        elif not is_in_run:
            is_in_run = True
            before = v.subject(v.snapshot.words[latest])
            _misplaced(v, index, section, f"so it cannot follow an {before}")
            if index == latest + 1:
                latest, is_in_run = index, False


def _misplaced(v: Validation, index: int, section: int, fault: str) -> None:
    name = _IN_WORDS.get(SECTION_NAMES[section]) or SECTION_NAMES[section].replace("_", " ")
    subject = v.subject(v.snapshot.words[index])
    v.report(SECTION_ORDER, f"{subject} belongs in the section of {name}, {fault}", index)
