"""The built-ins of which a MeshEXT shader writes one for each primitive."""

from spvtables._analysis.interface.entry_points import Entry, entry_points
from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.tables.known import DECORATION, MODE, OP, STAGE
from spvtables._core.interface_facts import Shape
from spvtables._validate.interface._built_in import NEED, TYPE, BuiltIn, Holder, fits, shape_name
from spvtables._validate.interface._wording import entry_name
from spvtables._validate.rules import Rule
from spvtables._validate.validation import Validation

LENGTH = Rule(
    "built-in-length",
    "A mesh shader's built-ins for primitives are arrays as long as OutputPrimitivesEXT says.",
)


def primitive_count(entry: Entry) -> int | None:
    stated = entry.modes.get(MODE.OutputPrimitivesEXT)
    return stated[0][3] if stated else None


def with_listing_meshes(v: Validation, holder: Holder, users: int) -> int:
    """Once one mesh shader uses such a built-in, it must suit all that list it."""
    listing = v.snapshot.derived(_meshes_listing).get(holder.id, 0)
    return users | listing if users & listing else users


def _meshes_listing(snapshot: Snapshot) -> dict[int, int]:
    """For a variable, and for its pointer type, a mask of the mesh entry points that list it."""
    found: dict[int, int] = {}
    for entry in snapshot.derived(entry_points):
        for variable in entry.interface if entry.stage == STAGE.MeshEXT else ():
            for id in (variable, snapshot.types.of_value(variable).id):
                found[id] = found.get(id, 0) | entry.bit
    return found


def check_for_primitives(
    v: Validation, built_in: BuiltIn, shape: Shape, holder: Holder, entry: Entry
) -> None:
    # The indices of primitives are arrays by nature. The others are made so for a mesh.
    is_scalar = shape.length is None
    if is_scalar and not _check_scalar(v, built_in, shape, entry):
        return
    array, count = holder.whole if is_scalar else built_in.type, primitive_count(entry)
    if not array.is_array or count in (None, array.count):
        return
    if is_scalar or array.count is not None:
        length = "no fixed number of" if array.count is None else array.count
        fault = f"has {length} elements, but {entry_name(entry)} has {count} primitives"
        built_in.refuse(LENGTH, fault, "length" if built_in.member is None else "block_length")


def _check_scalar(v: Validation, built_in: BuiltIn, shape: Shape, entry: Entry) -> bool:
    """Says whether its type is good enough to go on."""
    type, is_member = built_in.type, built_in.member is not None
    needed = shape if is_member else shape._replace(length=0)
    if not fits(type, needed) or (type.is_array and type.count is None):
        fault = f"is {v.describe(type)}, but in {entry_name(entry)} must be {shape_name(needed)}"
        # spirv-val takes any width, and an array in a block too.
        is_sized = type.opcode == OP.TypeArray and type.count is not None
        scalar = type.element if is_sized else type
        if not ((is_sized or is_member) and fits(scalar, shape._replace(width=0))):
            built_in.refuse(TYPE, fault, "mesh_type")
            return False
        v.warn(TYPE, f"{built_in.subject} {fault}", on=built_in.words)
    if is_member and not v.annotations.has(built_in.target, DECORATION.Block):
        built_in.refuse(NEED, "must stand in a struct that is decorated with Block", "mesh_type")
    if not built_in.has(DECORATION.PerPrimitiveEXT):
        fault = f"needs the decoration PerPrimitiveEXT in {entry_name(entry)}"
        built_in.refuse(NEED, fault, "per_primitive")
    return True
