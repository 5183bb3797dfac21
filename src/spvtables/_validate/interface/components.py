"""Whether a type fits in a location from its Component onwards."""

from spvtables._analysis.interface.locations import COMPONENTS_IN_LOCATION, components_of
from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.tables.known import DECORATION, OP
from spvtables._validate.interface._decorated import decorated
from spvtables._validate.interface._variables import data_type
from spvtables._validate.interface._wording import standalone, target_name
from spvtables._validate.registry import checks_module
from spvtables._validate.rules import Rule
from spvtables._validate.validation import Validation

COMPONENT = Rule(
    "component",
    "A location has four components of 32 bits, numbered from 0. Component says where a scalar or "
    "vector begins, and it must end in the same location. A 64-bit number takes an aligned pair.",
)


@checks_module
def _components(v: Validation) -> None:
    for use in decorated(v, DECORATION.Component) if v.is_vulkan else ():
        members = v.types[use.target].members
        if use.member is None and v.type_of(use.target).is_pointer:
            type = data_type(v, use.target)
        elif use.member is not None and use.member < len(members):
            type = members[use.member]
        else:
            continue
        is_open = type.opcode == OP.TypeRuntimeArray
        if found := _fault(type if is_open else type.without_arrays, use.parameters[0]):
            message = (
                f"{target_name(v, use.target, use.member)} is {v.describe(type)} "
                f"at component {use.parameters[0]}, but {found[0]}"
            )
            vuid = standalone(v, f"Component-{found[1]}")
            v.report(COMPONENT, message, v.definitions[use.target], vuid=vuid)


def _fault(type: TypeInfo, component: int) -> tuple[str, str] | None:
    """What is wrong, and the number of its VUID."""
    is_wide = type.width == 64
    if not (type.is_scalar or type.is_vector) or type.scalar.is_bool:
        return "only numbers and vectors of them have components", "10583"
    if component >= COMPONENTS_IN_LOCATION:
        return "the last component is 3", "04920"
    if components_of(type) > COMPONENTS_IN_LOCATION and is_wide:
        return "a type that fills two locations takes no Component", "07703"
    if is_wide and component % 2:
        return "a 64-bit number begins at component 0 or 2", "04923"
    if (end := component + components_of(type)) > COMPONENTS_IN_LOCATION:
        return f"it would end at component {end - 1}, past 3", "04922" if is_wide else "04921"
    return None
