"""The global variables of a module, and those that an entry point lists."""

from spvtables._analysis.control.bodies import Bodies
from spvtables._analysis.interface.entry_points import Entry, entry_points
from spvtables._analysis.snapshot import Snapshot
from spvtables._analysis.types.table import UNKNOWN, TypeInfo
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import BUILT_IN, DECORATION, OP
from spvtables._generated.roles import VARIABLES
from spvtables._validate.context import Context
from spvtables._validate.interface._decorated import Statements
from spvtables._validate.validation import Validation

_DATA_TYPE_AT = 4
_HEAPS = BUILT_IN("SamplerHeapEXT ResourceHeapEXT")


def global_variables(v: Validation) -> list[Words]:
    return v.snapshot.derived(_global_variables)


def _global_variables(snapshot: Snapshot) -> list[Words]:
    function_at = snapshot.derived(Bodies).function_at
    return [snapshot.words[at] for at in snapshot.indices(*VARIABLES) if not function_at[at]]


def listed(v: Validation, entry: Entry) -> dict[int, int]:
    """The variables in the entry point's interface, each with its storage class."""
    return v.snapshot.derived(_listed)[entry.number]


def _listed(snapshot: Snapshot) -> list[dict[int, int]]:
    found = []
    for entry in snapshot.derived(entry_points):
        definitions = map(snapshot.definitions.__getitem__, entry.interface)
        found.append({each[2]: each[3] for each in definitions if each[0] & 0xFFFF in VARIABLES})
    return found


def data_type(v: Context, pointer: int) -> TypeInfo:
    """What a pointer points to. An untyped variable may state that by itself."""
    words = v.definitions[pointer]
    if words[0] & 0xFFFF == OP.UntypedVariableKHR:
        return v.types[words[_DATA_TYPE_AT]] if len(words) > _DATA_TYPE_AT else UNKNOWN
    return v.type_of(pointer).element


def is_heap(v: Context, variable: int) -> bool:
    """A descriptor heap has no one type, so a typed variable is never one."""
    is_untyped = v.opcode_of(variable) == OP.UntypedVariableKHR
    return is_untyped and v.annotations.value(variable, DECORATION.BuiltIn) in _HEAPS


def without_array(type: TypeInfo) -> TypeInfo:
    """Takes off one array, such as that of a binding's descriptors or a primitive's vertices."""
    return type.element if type.is_array else type


def built_in_structs(v: Validation) -> dict[int, dict[int, int]]:
    """For each struct with built-in members, the built-in of each such member."""
    return v.snapshot.derived(_built_in_structs)


def _built_in_structs(snapshot: Snapshot) -> dict[int, dict[int, int]]:
    statements = snapshot.derived(Statements)
    found: dict[int, dict[int, int]] = {}
    for use in statements.uses(DECORATION.BuiltIn):
        if use.member is not None and use.member < len(snapshot.types[use.target].member_ids):
            found.setdefault(use.target, {}).setdefault(use.member, use.parameters[0])
    return found
