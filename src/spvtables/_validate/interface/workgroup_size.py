"""The size of a workgroup, as a mode or the WorkgroupSize built-in gives it."""

from collections.abc import Sequence
from math import prod

from spvtables._analysis.entry_points import Entry
from spvtables._binary.anatomy import Words
from spvtables._binary.known import BUILT_IN, DECORATION, MODE, OP, STAGE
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
_SIZE_MODES = (MODE.LocalSize, MODE.LocalSizeId)


@checks_module
def _workgroup_sizes(v: Validation) -> None:
    built_ins = [
        v.definitions[use.target]
        for use in decorated(v, DECORATION.BuiltIn)
        if use.parameters[0] == BUILT_IN.WorkgroupSize
    ]
    fixed = [words for words in built_ins if words[0] & 0xFFFF == OP.ConstantComposite]
    for entry in v.entries:
        stated = [entry.modes[mode][0] for mode in _SIZE_MODES if mode in entry.modes]
        if v.is_vulkan and entry.stage in _STAGES:
            _check_ways(v, entry, stated, bool(built_ins))
        # The built-in wins over any mode.
        for words in fixed[:1] if built_ins else stated:
            is_literal = words[0] & 0xFFFF != OP.ConstantComposite and words[2] == MODE.LocalSize
            sizes = words[3:] if is_literal else [v.integer(id) for id in words[3:]]
            known = [size for size in sizes if size is not None]
            if len(known) == len(sizes) == 3:
                _check_size(v, entry, words, known)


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


def _check_size(v: Validation, entry: Entry, words: Words, sizes: Sequence[int]) -> None:
    vuid = None
    if not prod(sizes):
        fault = "which has no invocation"
    elif not prod(sizes) & 0xFFFFFFFF:
        fault = "whose invocations cannot be counted in 32 bits"
    elif MODE.DerivativeGroupQuadsKHR in entry.modes and (sizes[0] % 2 or sizes[1] % 2):
        fault = "but DerivativeGroupQuadsKHR needs an even width and height"
        vuid = "DerivativeGroupQuadsKHR-10151"
    elif MODE.DerivativeGroupLinearKHR in entry.modes and prod(sizes) % 4:
        fault = "but DerivativeGroupLinearKHR needs a multiple of 4 invocations"
        vuid = "DerivativeGroupLinearKHR-10152"
    else:
        return
    message = f"{entry_name(entry)} has a workgroup of {' x '.join(map(str, sizes))}, {fault}"
    v.report(SIZE, message, words, vuid=standalone(v, vuid))
