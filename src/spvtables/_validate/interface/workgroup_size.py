"""The size of a workgroup, as a mode or the WorkgroupSize built-in gives it."""

from collections.abc import Sequence
from math import prod

from spvtables._analysis.interface.entry_points import Entry
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import BUILT_IN, DECORATION, MODE, OP, STAGE
from spvtables._validate.interface._decorated import decorated
from spvtables._validate.interface._wording import entry_name, mode_name, standalone
from spvtables._validate.registry import checks_module
from spvtables._validate.rules import Rule
from spvtables._validate.validation import Validation

MISSING = Rule(
    "workgroup-size-missing",
    "In Vulkan, a compute, task or mesh shader states the size of its workgroup in one way: with "
    "LocalSize, LocalSizeId or a WorkgroupSize constant, or else with TileShadingRateQCOM.",
    immediate=False,
)
SIZE = Rule(
    "workgroup-size",
    "A workgroup has at least one invocation. Derivatives need whole groups of four invocations: "
    "squares of 2 by 2 for DerivativeGroupQuadsKHR, and rows for DerivativeGroupLinearKHR.",
)

_STAGES = STAGE("GLCompute TaskNV TaskEXT MeshNV MeshEXT")
_DERIVATIVE_MODES = MODE("DerivativeGroupQuadsKHR DerivativeGroupLinearKHR")
_SIZE_MODES = (MODE.LocalSize, MODE.LocalSizeId)


@checks_module
def _workgroup_sizes(v: Validation) -> None:
    uses = decorated(v, DECORATION.BuiltIn)
    ids = [use.target for use in uses if use.parameters[0] == BUILT_IN.WorkgroupSize]
    built_ins = [v.definitions[id] for id in ids if not v.types[id].is_struct]
    fixed = [words for words in built_ins if words[0] & 0xFFFF == OP.ConstantComposite]
    for words in fixed:
        _check_not_empty(v, words)
    for entry in v.entries:
        stated = [entry.modes[mode][0] for mode in _SIZE_MODES if mode in entry.modes]
        if v.is_vulkan and entry.stage in _STAGES:
            _check_ways(v, entry, stated, bool(built_ins))
        # The built-in wins over any mode.
        for words in () if built_ins else stated:
            _check_not_empty(v, words)
        if not _DERIVATIVE_MODES.isdisjoint(entry.modes):
            for words in fixed[:1] if built_ins else stated:
                _check_derivatives(v, entry, words)


def _check_ways(v: Validation, entry: Entry, stated: list[Words], has_built_in: bool) -> None:
    if MODE.TileShadingRateQCOM in entry.modes:
        if stated:
            message = (
                f"{entry_name(entry)} has TileShadingRateQCOM, "
                f"so it cannot have {mode_name(stated[0][2])}"
            )
            v.report(MISSING, message, entry.index, vuid=standalone(v, "TileShadingRateQCOM-10692"))
    elif not stated and not has_built_in and v.opcode_of(entry.function) == OP.Function:
        message = f"{entry_name(entry)} needs LocalSize, LocalSizeId or a WorkgroupSize constant"
        v.report(MISSING, message, entry.index, vuid=standalone(v, "None-10685"))


def _size_in(v: Validation, words: Words) -> Sequence[int]:
    """The width, height and depth that a mode or constant gives, or nothing if any is not fixed."""
    if words[0] & 0xFFFF != OP.ConstantComposite and words[2] == MODE.LocalSize:
        return words[3:]
    known = [size for id in words[3:] if (size := v.integer(id)) is not None]
    return known if len(known) == len(words[3:]) == 3 else ()


def _check_not_empty(v: Validation, words: Words) -> None:
    size = _size_in(v, words)
    if not prod(size):
        # spirv-val cannot read the built-in if a part of it is an OpConstantNull.
        is_built_in = words[0] & 0xFFFF == OP.ConstantComposite
        is_unread = is_built_in and OP.ConstantNull in map(v.opcode_of, words[3:])
        say = v.warn if is_unread else v.report
        say(SIZE, f"a workgroup of {_text(size)} has no invocation", on=words)
    elif prod(size) >> 32:
        # spirv-val notices this only where the count wraps round to 0.
        is_noticed = words[0] & 0xFFFF == OP.ExecutionMode and not prod(size) & 0xFFFFFFFF
        say = v.report if is_noticed else v.warn
        say(SIZE, f"a workgroup of {_text(size)} has more invocations than 32 bits count", on=words)


def _check_derivatives(v: Validation, entry: Entry, words: Words) -> None:
    if not (size := _size_in(v, words)):
        return
    if MODE.DerivativeGroupQuadsKHR in entry.modes and (size[0] % 2 or size[1] % 2):
        need, vuid = "an even width and height", "DerivativeGroupQuadsKHR-10151"
    elif MODE.DerivativeGroupLinearKHR in entry.modes and prod(size) % 4:
        need, vuid = "a multiple of 4 invocations", "DerivativeGroupLinearKHR-10152"
    else:
        return
    message = (
        f"{entry_name(entry)} has a workgroup of {_text(size)}, but its derivatives need {need}"
    )
    v.report(SIZE, message, words, vuid=standalone(v, vuid))


def _text(size: Sequence[int]) -> str:
    return " x ".join(map(str, size))
