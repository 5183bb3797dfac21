"""Logical addressing: a pointer has no address, so few instructions may make or take one."""

from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import OP
from spvtables._generated.logical_pointers import MAKE, MAKE_VARIABLE, TAKE, TAKE_VARIABLE
from spvtables._generated.opcodes import OpFunction
from spvtables._generated.roles import TYPES
from spvtables._generated.storage_classes import VARIABLE_POINTERS
from spvtables._validate.faults import class_name, one_of
from spvtables._validate.memory._variable_pointers import check_variable_pointers
from spvtables._validate.registry import checks_module
from spvtables._validate.rules import Rule
from spvtables._validate.type_kinds import LOGICAL_MODELS, is_logical_pointer
from spvtables._validate.validation import Validation

LOGICAL_POINTER = Rule(
    "logical-pointer",
    "With logical addressing, a pointer is made by a variable or an access chain and is used to "
    "reach memory. It is no value to compute with. The capabilities for variable pointers let "
    "pointers into StorageBuffer and Workgroup be selected, stored and returned too.",
)

_MAY_MAKE = MAKE | {OP.Undef}


@checks_module
def _logical_pointers(v: Validation) -> None:
    if v.addressing_model not in LOGICAL_MODELS or v.options.relax_logical_pointer:
        return
    declared = v.find(OP.TypePointer, OP.TypeUntypedPointerKHR)
    types = {words[1] for words in declared if is_logical_pointer(v.types[words[1]])}
    rows = v.snapshot.words
    typed = [rows[index] for _, index in v.snapshot.uses.as_result_type(types)]
    pointers = {words[2]: words for words in typed if words[0] & 0xFFFF != OpFunction}
    for id, index in v.snapshot.uses_of(pointers):
        opcode = rows[index][0] & 0xFFFF
        if opcode not in TAKE and opcode not in TYPES and index not in v.unsound:
            _check_special(v, rows[index], id, "take", opcode in TAKE_VARIABLE)
    made_specially = [words for words in pointers.values() if words[0] & 0xFFFF not in _MAY_MAKE]
    for words in made_specially:
        _check_special(v, words, words[2], "give", words[0] & 0xFFFF in MAKE_VARIABLE)
    for words in v.find(OP.Function):
        if words[1] in types:
            _check_special(v, words, words[2], "give", is_variable=True)
    if made_specially and not v.unsound:
        check_variable_pointers(v, pointers)


def _check_special(v: Validation, words: Words, id: int, verb: str, is_variable: bool) -> None:
    """The instruction takes or gives the pointer `id`, which plain logical addressing forbids."""
    storage_class = v.type_of(id).storage_class
    at = next(at for at in (*v.anatomy(words).ids, 2) if words[at] == id)
    if is_variable and storage_class in VARIABLE_POINTERS:
        subject = f"a variable pointer into {class_name(storage_class)}"
        v.require(subject, capabilities=VARIABLE_POINTERS[storage_class], at=at, on=words)
        return
    has_result = v.anatomy(words).has_type
    if has_result and words[2] in v.faulty_ids:
        return
    message = f"{v.subject(words)} cannot {verb} a logical pointer such as {v.name(id)}"
    if is_variable:
        message = (
            f"{v.subject(words)} can {verb} a logical pointer only into "
            f"{one_of('StorageClass', VARIABLE_POINTERS)}, "
            f"but {v.name(id)} points into {class_name(storage_class)}"
        )
    v.report(LOGICAL_POINTER, message, words, at=at)
    if has_result:
        v.faulty_ids.add(words[2])
