"""What the passes need to know about the program as a whole."""

from collections.abc import Callable

from spvtables._analysis.values.float_controls import FLOAT_MODES
from spvtables._binary.tables.known import (
    ADDRESSING,
    CAPABILITY,
    DECORATION,
    MODE,
    STAGE,
    STORAGE,
    Known,
)
from spvtables._ir.declarations import Type
from spvtables._ir.functions import Function
from spvtables._ir.nodes import Node
from spvtables._ir.program import Program

# Another invocation, or the device, may change what is marked so.
_UNSTEADY = DECORATION("Volatile Coherent")
# In the others, an invocation may see another's outputs.
_STAGES_WITH_OWN_OUTPUTS = STAGE("Vertex TessellationEvaluation Geometry Fragment")
# In the others, which trace rays, a built-in input may change while the shader runs.
_STAGES_WITH_FIXED_INPUTS = _STAGES_WITH_OWN_OUTPUTS | STAGE(
    "TessellationControl GLCompute Kernel TaskNV MeshNV TaskEXT MeshEXT"
)
_IMPORT = Known("LinkageType").Import
_FLOAT_MODES = FLOAT_MODES | MODE(
    "RoundingModeRTPINTEL RoundingModeRTNINTEL FloatingPointModeALTINTEL"
)
_FUNCTION_FLOAT_MODES = DECORATION(
    "FunctionRoundingModeINTEL FunctionDenormModeINTEL FunctionFloatingPointModeINTEL"
)
_PHYSICAL = ADDRESSING("Physical32 Physical64")
_VARIABLE_POINTERS = CAPABILITY("VariablePointers VariablePointersStorageBuffer")
# Without its capability, a narrow type can only be loaded, stored and converted.
_NARROW = {("int", 8): CAPABILITY.Int8, ("int", 16): CAPABILITY.Int16}
_NARROW["float", 16] = CAPABILITY.Float16


class Context:
    """`harmless` holds the functions that are known to do nothing but give a result.

    `saved` counts the instructions that have gone, which is all that inlining may add.
    """

    def __init__(self, program: Program, *, keep_resources: bool = False) -> None:
        self.program = program
        self.keep_resources = keep_resources
        self.harmless: set[Function] = set()
        self.saved = 0
        stages = {entry.stage for entry in program.entry_points}
        self.has_own_outputs = bool(stages) and stages <= _STAGES_WITH_OWN_OUTPUTS
        self.has_fixed_built_ins = bool(stages) and stages <= _STAGES_WITH_FIXED_INPUTS
        self.is_physical = program.addressing_model in _PHYSICAL
        self.is_structured = (
            CAPABILITY.Shader in program.capabilities
            or CAPABILITY.Kernel not in program.capabilities
        )
        self.has_variable_pointers = not _VARIABLE_POINTERS.isdisjoint(program.capabilities)
        # A library does not know the float controls of the shaders that it will be linked into.
        self.has_float_controls = any(
            any(mode.kind in _FLOAT_MODES for mode in function.modes)
            or has_own_float_controls(function)
            or (self.is_structured and is_exported(function))
            for function in program.functions
        )
        parameters = [each for function in program.functions for each in function.parameters]
        self.has_unsteady_memory = any(map(is_marked_unsteady, [*program.globals, *parameters]))
        self._answers: dict[object, dict[Type, bool]] = {}

    def is_data(self, type: Type) -> bool:
        """Whether a phi can have the type. Images and logical pointers are among what cannot."""
        return type.is_scalar or not self._contains(type, self._is_opaque)

    def can_compute_with(self, type: Type) -> bool:
        """Whether there can be constants, undefined values and phis of the type."""
        return self.is_data(type) and not self._contains(type, self._is_only_for_storage)

    def has_unsteady_part(self, type: Type) -> bool:
        return self._contains(type, is_marked_unsteady)

    def _is_opaque(self, type: Type) -> bool:
        if type.is_pointer:
            return not self.is_physical and type.storage_class != STORAGE.PhysicalStorageBuffer
        if type.is_array:
            return len(type.operands) == 1
        return not (type.is_struct or type.scalar.is_scalar)

    def _is_only_for_storage(self, type: Type) -> bool:
        if not (type.is_int or type.is_float):
            return False
        needed = _NARROW.get(("int" if type.is_int else "float", type.width))
        is_missing = needed is not None and needed not in self.program.capabilities
        return is_missing if type.encoding is None else False

    def _contains(self, type: Type, test: Callable[[Type], bool]) -> bool:
        """Whether `test` holds for the type or a part of it. It does not look behind pointers."""
        known = self._answers.setdefault(test, {})
        waiting = [] if type in known else [type]
        while waiting:
            whole = waiting[-1]
            parts = [] if whole.is_pointer else [e for e in whole.operands if isinstance(e, Type)]
            if unknown := [part for part in parts if part not in known]:
                waiting += dict.fromkeys(unknown)
            else:
                known[waiting.pop()] = test(whole) or any(map(known.__getitem__, parts))
        return known[type]


def is_marked_unsteady(node: Node) -> bool:
    return any(note.kind in _UNSTEADY for note in node.decorations)


def has_own_float_controls(function: Function) -> bool:
    return any(note.kind in _FUNCTION_FLOAT_MODES for note in function.decorations)


def is_exported(node: Node) -> bool:
    linkage = node.decoration(DECORATION.LinkageAttributes)
    return linkage is not None and linkage.operands[-1] != _IMPORT
