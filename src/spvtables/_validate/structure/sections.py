"""Declarations stand in their sections, in order, and code stands in functions."""

from bisect import bisect_left

from spvtables._analysis.extended import (
    is_debug_information,
    is_local_debug_instruction,
    is_non_semantic,
)
from spvtables._binary.anatomy import Anatomy
from spvtables._binary.known import OP
from spvtables._generated.roles import (
    BETWEEN_BODIES,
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
_CODE = len(SECTION_NAMES)
_IN_WORDS = {"globals": "types, constants and global variables", "processes": "OpModuleProcessed"}


def check_sections(v: Validation) -> bool:
    """Says whether everything that belongs in a function stands in one."""
    words = v.snapshot.words
    starts = v.snapshot.indices(*BODY_STARTS, OP.GraphEntryPointARM)
    code_start = starts[0] if starts else len(words)
    section_at = [_CODE] * code_start
    for anatomy, indices in v.snapshot.alike.items():
        first, last = _sections_of(v, anatomy, indices[0])
        split = bisect_left(indices, code_start)
        for index in indices[:split]:
            section_at[index] = first
        if last < _CODE and split < len(indices):
            _misplaced(v, indices[split], first, "but it stands after a function has begun")
    if _CODE in section_at:
        index = section_at.index(_CODE)
        v.report(SECTION_ORDER, f"{v.subject(words[index])} must stand in a function", index)
        return False
    if section_at != sorted(section_at):
        _report_disorder(v, section_at)
    return _check_between_bodies(v)


def _sections_of(v: Validation, anatomy: Anatomy, index: int) -> tuple[int, int]:
    """The first and the last section that it may stand in."""
    opcode, ext_set = anatomy.opcode, anatomy.ext_set
    if opcode in EXTENDED and ext_set:
        if is_local_debug_instruction(ext_set, v.snapshot.words[index][4]):
            return _CODE, _CODE
        if is_debug_information(ext_set) and "Graph" not in ext_set.pattern:
            return _GLOBALS, _GLOBALS
        return _GLOBALS if is_non_semantic(ext_set) else _CODE, _CODE
    if opcode in GLOBAL_OR_LOCAL:
        return _GLOBALS, _CODE
    section = SECTIONS.get(opcode, _CODE)
    return section, section


def _report_disorder(v: Validation, section_at: list[int]) -> None:
    """Names the first instruction of each run that comes too late."""
    latest, is_in_run = 0, False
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


def _check_between_bodies(v: Validation) -> bool:
    words, bodies = v.snapshot.words, v.bodies.all
    # Graphs follow the functions, and have rules of their own.
    graphs_start = min(v.snapshot.indices(OP.GraphEntryPointARM, OP.GraphARM), default=len(words))
    for body, stop in zip(bodies, [*(each.start for each in bodies[1:]), len(words)], strict=False):
        for index in range(body.stop, min(stop, graphs_start)):
            anatomy = v.anatomy(words[index])
            first, last = _sections_of(v, anatomy, index)
            if first == _CODE or (last == _CODE and anatomy.opcode not in BETWEEN_BODIES):
                subject = v.subject(words[index])
                v.report(SECTION_ORDER, f"{subject} cannot stand between two functions", index)
                return False
    return True
