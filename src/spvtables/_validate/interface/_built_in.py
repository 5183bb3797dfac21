"""One built-in of a module: its facts, its type, and the entry points that use it."""

from typing import NamedTuple

from spvtables._analysis.interface.entry_points import Entry
from spvtables._analysis.interface.listed_variables import Mentions
from spvtables._analysis.snapshot import Snapshot
from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.operands.context import lead_of
from spvtables._binary.tables.known import OP
from spvtables._binary.tables.spellings import name_of
from spvtables._core.interface_facts import BuiltInFacts, Shape
from spvtables._generated.roles import VARIABLES
from spvtables._validate.interface._decorated import Use
from spvtables._validate.interface._variables import data_type
from spvtables._validate.interface._wording import target_name
from spvtables._validate.rules import Rule
from spvtables._validate.validation import Validation

TYPE = Rule(
    "built-in-type",
    "Vulkan gives each built-in one type. A stage that handles several vertices or primitives "
    "holds an array of it, or an array of the block that it stands in.",
)
STORAGE_CLASS = Rule(
    "built-in-storage-class",
    "A built-in is an Input or an Output variable, and for some that depends on the stage. "
    "WorkgroupSize is a constant instead, and the descriptor heaps are in UniformConstant.",
)
BUILT_IN_STAGE = Rule(
    "built-in-stage",
    "Each built-in exists in certain stages. FragCoord is only in a fragment shader, for example. "
    "Vulkan has no VertexId at all; it has VertexIndex.",
    immediate=False,
)
NEED = Rule(
    "built-in-need",
    "Some built-ins need an execution mode or a decoration. FragDepth needs DepthReplacing, the "
    "tessellation levels need Patch, and a mesh shader's primitives need PerPrimitiveEXT.",
    immediate=False,
)

_Names = dict[str, tuple[str, ...]]
_SCALAR_NAMES: _Names = {"float": ("a float",), "int": ("an int", "a uint"), "bool": ("a bool",)}
_VECTOR_NAMES: _Names = {"float": ("a vec",), "int": ("an ivec", "a uvec"), "bool": ("a bvec",)}


class Holder(NamedTuple):
    """A variable, constant or type by which a built-in is reached.

    `whole` is the type that it holds, with any array of vertices or primitives.
    """

    id: int
    storage: int | None
    whole: TypeInfo


def pointers_by_struct(snapshot: Snapshot) -> dict[int, list[TypeInfo]]:
    found: dict[int, list[TypeInfo]] = {}
    for words in snapshot.find(OP.TypePointer):
        pointer = snapshot.types[words[1]]
        found.setdefault(pointer.element.without_arrays.id, []).append(pointer)
    return found


class BuiltIn:
    def __init__(self, v: Validation, use: Use, facts: BuiltInFacts) -> None:
        self._v = v
        self.facts = facts
        self.target = use.target
        self.member = use.member
        self.name = name_of("BuiltIn", use.parameters[0])
        self.words: Words = v.definitions[use.target]
        if use.member is not None:
            self.type = v.types[use.target].members[use.member]
        elif self.words[0] & 0xFFFF in VARIABLES:
            self.type = data_type(v, use.target)
        else:
            self.type = v.type_of(use.target)

    @property
    def subject(self) -> str:
        return f"{self.name} ({target_name(self._v, self.target, self.member)})"

    def holders(self) -> list[Holder]:
        v, id = self._v, self.target
        if self.member is None:
            return [Holder(id, v.type_of(id).storage_class, self.type)]
        pointers = v.snapshot.derived(pointers_by_struct).get(id, ())
        found = [Holder(each.id, each.storage_class, each.element) for each in pointers]
        return [*found, Holder(id, None, v.types[id])]

    def entries_using(self, holder: Holder) -> int:
        """A mask. A struct counts as used by itself only where no pointer to it is."""
        snapshot = self._v.snapshot
        mentioned = snapshot.derived(Mentions).entries
        entries = mentioned.get(holder.id, 0)
        for pointer in snapshot.derived(pointers_by_struct).get(holder.id, ()):
            entries &= ~mentioned.get(pointer.id, 0)
        return entries

    def has(self, decoration: int) -> bool:
        return self._v.annotations.has(self.target, decoration, self.member)

    def refuse(self, rule: Rule, fault: str, vuid: str, on: Words | int | None = None) -> None:
        """`vuid` is a key of the table's VUIDs. Where spirv-val checks nothing, this warns."""
        say = self._v.warn if self.facts.advice else self._v.report
        place = self.words if on is None else on
        message = f"{self.subject} {fault}"
        say(rule, message, on=place, vuid=self.facts.vuids.get(vuid), related=(self.target,))

    def first_use(self, holder: Holder, entry: Entry) -> int:
        """The index of the first instruction that the entry point reaches and that uses it."""
        v = self._v
        mentioned, id = v.snapshot.derived(Mentions).entries, holder.id
        passed = {id}
        while True:
            for index in v.snapshot.users(id):
                words, function = v.snapshot.words[index], v.bodies.function_at[index]
                if function and v.calls.reached_by[function] & entry.bit:
                    return index
                result = words[at] if (at := lead_of(words[0])) else 0
                if mentioned.get(result, 0) & entry.bit and result not in passed:
                    passed.add(id := result)
                    break
            else:
                return v.snapshot.position[holder.id]


def fits(type: TypeInfo, shape: Shape) -> bool:
    if shape.length is not None:
        if type.opcode != OP.TypeArray or shape.length not in (0, type.count):
            return False
        type = type.element
    if shape.columns > 1:
        if not (type.is_matrix and type.count == shape.columns):
            return False
        type = type.element
    if not (type.is_vector if shape.components > 1 else type.is_scalar):
        return False
    scalar = type.scalar
    is_of_kind = {"float": scalar.is_float, "int": scalar.is_int, "bool": scalar.is_bool}
    return (
        is_of_kind[shape.scalar]
        and type.count == shape.components
        and shape.width in (0, type.width)
    )


def shape_name(shape: Shape) -> str:
    """As GLSL writes it, with its article. An integer may be signed or not."""
    names = _SCALAR_NAMES[shape.scalar]
    if shape.columns > 1:
        names = (f"a mat{shape.columns}x{shape.components}",)
    elif shape.components > 1:
        names = tuple(f"{name}{shape.components}" for name in _VECTOR_NAMES[shape.scalar])
    lengths = "" if shape.length is None else f"[{shape.length or 'N'}]"
    return " or ".join(name + lengths for name in names)
