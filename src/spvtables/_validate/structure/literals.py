"""A number that is narrower than its word fills the rest of it in one way."""

from spvtables._binary.tables.known import OP
from spvtables._validate.registry import checks_module
from spvtables._validate.rules import Rule
from spvtables._validate.validation import Validation

LITERAL_BITS = Rule(
    "literal-bits",
    "A number of fewer than 32 bits still takes a whole word. The unused high bits are 0, or for "
    "a signed integer copies of its sign bit.",
)

_WORD_BITS = 32


@checks_module
def _unused_bits(v: Validation) -> None:
    numbers = v.snapshot.find(OP.TypeInt, OP.TypeFloat)
    narrow = {words[1] for words in numbers if words[2] % _WORD_BITS}
    for words in v.find(OP.Constant, OP.SpecConstant, OP.Switch) if narrow else ():
        is_switch = words[0] & 0xFFFF == OP.Switch
        type = v.type_of(words[1]) if is_switch else v.types[words[1]]
        if type.id not in narrow:
            continue
        used = type.width % _WORD_BITS
        for slot, _, end in v.anatomy(words).spans:
            word = words[end - 1]
            is_negative = type.signed and word >> used - 1 & 1
            if (
                slot.role == "number"
                and word >> used != (1 << _WORD_BITS - used) - 1 & -is_negative
            ):
                fill = "copies of its sign bit" if type.signed else "0"
                message = f"the word {word:#010x} holds {v.describe(type)}, so its high bits must be {fill}"
                v.report(LITERAL_BITS, message, words, at=end - 1)
                break
