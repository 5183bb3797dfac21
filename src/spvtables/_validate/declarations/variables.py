"""Variables: their storage class, what they hold, and their initializer."""

from spvtables._analysis.types.table import UNKNOWN, TypeInfo
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import CAPABILITY, DECORATION, DIM, OP, STORAGE
from spvtables._generated.roles import VARIABLES
from spvtables._generated.storage_classes import (
    LOCAL,
    VARIABLE_POINTERS,
    WITH_BOOLS,
    WITH_INITIALIZER_IN_VULKAN,
    WITHOUT_INITIALIZER,
    WITHOUT_VARIABLES,
)
from spvtables._validate.context import Context
from spvtables._validate.faults import (
    RESULT,
    class_name,
    declared_type,
    different,
    mismatch,
    one_of,
    placed,
    standalone,
    unfit,
    wrong_source,
)
from spvtables._validate.registry import checks, checks_module
from spvtables._validate.rules import Broken, Rule
from spvtables._validate.type_kinds import (
    LOGICAL_MODELS,
    is_logical_pointer,
    is_runtime_array,
    is_typed_pointer,
    is_untyped_pointer,
    reaches,
)
from spvtables._validate.validation import Validation

VARIABLE_CLASS = Rule(
    "variable-class",
    "A variable is a pointer, and repeats the storage class of its type. That class is Function "
    "inside a function and any other outside, but never Generic or PhysicalStorageBuffer.",
)
VARIABLE_TYPE = Rule(
    "variable-type",
    "Each storage class holds some types only. A bool has no size, so it cannot be where the host "
    "or another stage sees it. Cooperative matrices and pointers belong to Function and Private.",
)
INITIALIZER = Rule(
    "initializer",
    "An initializer is a constant or a global variable, of just the type that the variable holds. "
    "Memory that something else fills, such as Input, takes none.",
)
INTERFACE_BOOL = Rule(
    "interface-bool",
    "Of the inputs and outputs of a stage, only built-ins such as FrontFacing may hold a bool.",
    immediate=False,
)

CLASS, DATA_TYPE = 3, 4
INTERFACE = STORAGE("Input Output")
_OF_STATED_SIZE = STORAGE("Function Private Workgroup")
_SMALLER_THAN_A_BYTE = (4, 6)


def held_by(v: Context, variable: Words) -> TypeInfo:
    """The type of what a variable holds. An untyped variable may leave it `UNKNOWN`."""
    if variable[0] & 0xFFFF == OP.Variable:
        return v.types[variable[RESULT]].element
    return v.types[variable[DATA_TYPE]] if len(variable) > DATA_TYPE else UNKNOWN


def cannot_hold(
    v: Context, words: Words, reason: str, vuid: str = "", rule: Rule = VARIABLE_TYPE
) -> Broken:
    held = held_by(v, words)
    message = (
        f"the {class_name(words[CLASS])} variable {v.name(words[2])} holds "
        f"{v.describe(held)}, but {reason}"
    )
    at = RESULT if words[0] & 0xFFFF == OP.Variable else DATA_TYPE
    return Broken(rule, message, at=at, vuid=standalone(v, vuid), related=(held.id,))


@checks(VARIABLES, by="operands")
def _variable(v: Context, words: Words) -> None:
    pointer, storage_class = v.types[words[RESULT]], words[CLASS]
    is_typed = words[0] & 0xFFFF == OP.Variable
    if not (is_typed_pointer if is_typed else is_untyped_pointer)(pointer):
        expected = "a pointer to what it holds" if is_typed else "an untyped pointer"
        raise mismatch(v, VARIABLE_CLASS, words, RESULT, expected)
    if storage_class != pointer.storage_class:
        complaint = (
            f"is {class_name(storage_class)}, "
            f"but its type points into {class_name(pointer.storage_class)}"
        )
        raise unfit(v, VARIABLE_CLASS, words, CLASS, complaint)
    if storage_class in WITHOUT_VARIABLES:
        complaint = f"is {class_name(storage_class)}, which only pointers may have"
        raise unfit(v, VARIABLE_CLASS, words, CLASS, complaint)
    if not is_typed and len(words) > DATA_TYPE:
        declared_type(v, VARIABLE_TYPE, words, DATA_TYPE)
    elif not is_typed and storage_class in _OF_STATED_SIZE:
        complaint = f"is {class_name(storage_class)}, so a data type must follow"
        raise unfit(v, VARIABLE_TYPE, words, CLASS, complaint, "OpUntypedVariableKHR-11167")
    held = held_by(v, words)
    if len(words) > (initializer_at := DATA_TYPE + (not is_typed)):
        _check_initializer(v, words, initializer_at, held)
    if storage_class not in LOCAL:
        _check_shared(v, words, held)
    is_logical = v.addressing_model in LOGICAL_MODELS and not v.options.relax_logical_pointer
    if is_logical and v.types.contains(held, is_logical_pointer):
        _check_held_pointers(v, words, held)


def _check_initializer(v: Context, words: Words, at: int, held: TypeInfo) -> None:
    source, storage_class = v.definitions[words[at]], words[CLASS]
    is_global = source[0] & 0xFFFF in VARIABLES and source[CLASS] != STORAGE.Function
    if not is_global and not v.is_constant(words[at]):
        raise wrong_source(v, INITIALIZER, words, at, "a constant or a global variable")
    if v.type_of(words[at]) is not held:
        raise different(v, INITIALIZER, words, at, held, "like what the variable holds")
    if v.is_vulkan and storage_class not in WITH_INITIALIZER_IN_VULKAN:
        allowed = one_of("StorageClass", WITH_INITIALIZER_IN_VULKAN)
        complaint = f"is for {allowed} in Vulkan, not for {class_name(storage_class)}"
        raise unfit(v, INITIALIZER, words, at, complaint, "OpVariable-04651")
    if storage_class in WITHOUT_INITIALIZER:
        raise unfit(v, INITIALIZER, words, at, f"is not allowed in {class_name(storage_class)}")
    if v.is_vulkan and storage_class == STORAGE.Workgroup and source[0] & 0xFFFF != OP.ConstantNull:
        expected = "an OpConstantNull for Workgroup in Vulkan"
        raise wrong_source(v, INITIALIZER, words, at, expected, "OpVariable-04734")


def _check_shared(v: Context, words: Words, held: TypeInfo) -> None:
    """For a variable that is not one invocation's own."""
    storage_class = words[CLASS]
    if storage_class == STORAGE.TileImageEXT:
        image = held.without_arrays
        if is_runtime_array(held) or not image.is_image or image.dim != DIM.TileImageDataEXT:
            reason = "this class is for a fixed number of images whose Dim is TileImageDataEXT"
            raise cannot_hold(v, words, reason, "None-08724")
    if not reaches(v, held, _is_restricted):
        return
    if storage_class not in WITH_BOOLS | INTERFACE and v.types.contains(held, _is_bool):
        raise cannot_hold(v, words, "a bool has no size in this class; store a uint")
    if reaches(v, held, _is_cooperative_matrix):
        raise cannot_hold(v, words, "a cooperative matrix must be in Function or Private")
    if v.has(CAPABILITY.Shader) and reaches(v, held, _is_tiny_float):
        raise cannot_hold(v, words, "a float of 4 or 6 bits must be in Function or Private")


def _is_bool(type: TypeInfo) -> bool:
    return type.is_bool


def _is_cooperative_matrix(type: TypeInfo) -> bool:
    return type.is_cooperative_matrix


def _is_tiny_float(type: TypeInfo) -> bool:
    return type.is_float and type.width in _SMALLER_THAN_A_BYTE


def _is_restricted(type: TypeInfo) -> bool:
    """One search for all three, since hardly any type holds one."""
    return type.is_bool or type.is_cooperative_matrix or _is_tiny_float(type)


def _is_fixed_pointer(type: TypeInfo) -> bool:
    return is_logical_pointer(type) and type.storage_class not in VARIABLE_POINTERS


def _is_workgroup_pointer(type: TypeInfo) -> bool:
    return type.storage_class == STORAGE.Workgroup


def _check_held_pointers(v: Context, words: Words, held: TypeInfo) -> None:
    if v.types.contains(held, _is_fixed_pointer):
        allowed = one_of("StorageClass", VARIABLE_POINTERS)
        raise cannot_hold(v, words, f"only a logical pointer into {allowed} can be stored")
    if words[CLASS] not in LOCAL:
        raise cannot_hold(v, words, "a logical pointer can be stored in Function or Private only")
    is_shared = v.types.contains(held, _is_workgroup_pointer)
    target = STORAGE.Workgroup if is_shared else STORAGE.StorageBuffer
    subject = f"a variable that holds a pointer into {class_name(target)}"
    v.require(subject, capabilities=VARIABLE_POINTERS[target], at=RESULT)


@checks_module
def _variables_by_place(v: Validation) -> None:
    """What depends on where each variable stands, or on its decorations."""
    rows, function_at = v.snapshot.words, v.bodies.function_at
    for index in v.snapshot.indices(*VARIABLES):
        words = rows[index]
        is_local = words[CLASS] == STORAGE.Function
        if is_local != bool(function_at[index]):
            place = "outside a function" if is_local else "inside a function"
            demand = "must not be" if is_local else "must be"
            found = "" if is_local else f"is {class_name(words[CLASS])}, but "
            message = f"{v.operand(words, CLASS)} {found}{demand} Function {place}"
            v.report(VARIABLE_CLASS, message, index, at=CLASS)
        elif words[CLASS] in INTERFACE and _holds_own_bool(v, words):
            reason = "a bool can pass between stages only as a built-in; pass a uint"
            v.record(placed(cannot_hold(v, words, reason, "Input-07290", INTERFACE_BOOL), index))


def _holds_own_bool(v: Validation, words: Words) -> bool:
    held = held_by(v, words)
    if not v.types.contains(held, _is_bool):
        return False
    if v.annotations.has(words[2], DECORATION.BuiltIn):
        return False
    return not v.annotations.has(held.without_arrays.id, DECORATION.BuiltIn, member=0)
