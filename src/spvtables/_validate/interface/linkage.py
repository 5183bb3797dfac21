"""What a module imports and exports."""

from spvtables._binary.tables.known import DECORATION, OP, Known
from spvtables._validate.interface._decorated import decorated
from spvtables._validate.interface._variables import global_variables
from spvtables._validate.interface._wording import entry_name
from spvtables._validate.registry import checks_module
from spvtables._validate.rules import Rule
from spvtables._validate.validation import Validation

LINKAGE = Rule(
    "linkage",
    "What a module imports is defined elsewhere. So a function has the Import linkage exactly if "
    "it has no body, and an imported variable has no initializer. An entry point has no linkage.",
    immediate=False,
)

_IMPORT = Known("LinkageType").Import
_INITIALIZER_AT = {OP.Variable: 4, OP.UntypedVariableKHR: 5}


@checks_module
def _linkage(v: Validation) -> None:
    linked = decorated(v, DECORATION.LinkageAttributes)
    imported = {use.target for use in linked if use.parameters[-1] == _IMPORT}
    for body in v.bodies.all:
        if v.opcode_of(body.id) != OP.Function or bool(body.labels) != (body.id in imported):
            continue
        if body.labels:
            fault = "has a body, so it cannot have the Import linkage"
        else:
            fault = "has no body, so it needs LinkageAttributes with the Import linkage"
        v.report(LINKAGE, f"the function {v.name(body.id)} {fault}", body.start)
    for words in global_variables(v) if imported else ():
        if words[2] in imported and len(words) > (at := _INITIALIZER_AT[words[0] & 0xFFFF]):
            message = f"{v.name(words[2])} is imported, so it cannot have an initializer"
            v.report(LINKAGE, message, words, at=at)
    targets = {use.target for use in linked}
    for entry in v.entries:
        if entry.function in targets:
            message = f"{entry_name(entry)} cannot have LinkageAttributes"
            v.report(LINKAGE, message, v.definitions[entry.function])
