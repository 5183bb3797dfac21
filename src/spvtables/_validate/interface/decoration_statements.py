"""The form of a decoration: which instruction states it, its member and its operands."""

from spvtables._analysis.ids.annotations import says_nothing
from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.operands.anatomy import Anatomy, Words
from spvtables._binary.tables.known import DECORATION, OP, KnownBits
from spvtables._validate.context import Context
from spvtables._validate.interface._decorated import read_statement
from spvtables._validate.interface._wording import decoration_name, made_by
from spvtables._validate.memory.scopes import check_execution_scope
from spvtables._validate.registry import checks, checks_in_module
from spvtables._validate.rules import Broken, Rule
from spvtables._validate.validation import Validation

FORM = Rule(
    "decoration-form",
    "A decoration whose operands are ids is stated by OpDecorateId, and any other by OpDecorate. "
    "OpDecorateString is only for those that take text, and OpMemberDecorateIdEXT states only OffsetIdEXT.",
)
MEMBER = Rule(
    "decoration-member",
    "A member decoration names a struct type and one of its members, counted from 0.",
)
OPERAND = Rule(
    "decoration-operand",
    "An id that a decoration takes must be defined before the decoration's target, and must have "
    "the type that the decoration needs.",
)
DESCRIPTOR_LAYOUT = Rule(
    "descriptor-layout",
    "ArrayStrideIdEXT and OffsetIdEXT are for types that hold descriptors, whose sizes only the "
    "driver knows. Other types are laid out with ArrayStride and Offset.",
)
FAST_MATH_FLAGS = Rule(
    "fast-math-flags",
    "AllowTransform permits more than AllowContract and AllowReassoc, so it needs both of them.",
)

FAST_MATH = KnownBits("FPFastMathMode")
_FOR_IDS = OP("DecorateId MemberDecorateIdEXT")
_DESCRIPTORS = OP(
    "TypeImage TypeSampler TypeSampledImage TypeBufferEXT TypeAccelerationStructureKHR "
    "TypeTensorARM"
)


def member_fault(v: Context, struct: int, member: int) -> str | None:
    type = v.types[struct]
    if not type.is_struct:
        return f"{v.name(struct)} is {made_by(v, struct)}, but only a struct type has members"
    if member >= len(type.member_ids):
        count = len(type.member_ids)
        return f"{v.name(struct)} has no member {member}; it has {count}, counted from 0"
    return None


def check_fast_math_flags(flags: int, at: int) -> None:
    needed = FAST_MATH.AllowContract | FAST_MATH.AllowReassoc
    if flags & FAST_MATH.AllowTransform and flags & needed != needed:
        message = "AllowTransform is given without both AllowContract and AllowReassoc"
        raise Broken(FAST_MATH_FLAGS, message, at=at)


@checks("MemberDecorate MemberDecorateIdEXT")
def _member(v: Context, words: Words) -> None:
    if fault := member_fault(v, words[1], words[2]):
        raise Broken(MEMBER, fault, at=2 if v.types[words[1]].is_struct else 1)


@checks("MemberDecorateString")
def _member_of_string(v: Context, words: Words) -> None:
    if fault := member_fault(v, words[1], words[2]):
        v.warn(MEMBER, fault, at=1)


def _has_ids_or_flags(anatomy: Anatomy) -> bool:
    has_flags = any(kind == "FPFastMathMode" for kind, _, _ in anatomy.enumerants)
    return has_flags or len(anatomy.ids) > 1 or anatomy.opcode in _FOR_IDS


@checks(_FOR_IDS | OP("Decorate MemberDecorate"), by="operands", only=_has_ids_or_flags)
def _form(v: Context, words: Words) -> None:
    opcode, use = words[0] & 0xFFFF, read_statement(words)
    takes_ids = len(v.anatomy(words).ids) > 1
    if opcode == OP.MemberDecorateIdEXT and use.kind != DECORATION.OffsetIdEXT:
        fault = "cannot be stated by OpMemberDecorateIdEXT, which is only for OffsetIdEXT"
    elif use.kind == DECORATION.ConditionalINTEL:
        # Its extension has OpDecorate state it, although it takes an id.
        fault = "must be stated by OpDecorate" if opcode == OP.DecorateId else ""
    elif opcode == OP.DecorateId and not takes_ids:
        fault = "takes no id, so it must be stated by OpDecorate"
    elif opcode == OP.Decorate and takes_ids:
        fault = "takes an id, so it must be stated by OpDecorateId"
    else:
        fault = ""
    if fault:
        raise Broken(FORM, f"{decoration_name(use.kind)} {fault}", at=2 + (use.member is not None))
    if opcode == OP.MemberDecorate and takes_ids:
        v.warn(
            FORM, f"{decoration_name(use.kind)} takes an id, which OpMemberDecorate does not", at=3
        )
    if use.kind == DECORATION.FPFastMathMode:
        check_fast_math_flags(use.parameters[0], len(words) - 1)


@checks("DecorateString MemberDecorateString")
def _string_form(v: Context, words: Words) -> None:
    if says_nothing(v.anatomy(words)):
        name = decoration_name(read_statement(words).kind)
        v.warn(FORM, f"{name} takes no text, so {v.subject(words)} does not apply it")


@checks("DecorateId")
def _uniform_scope(v: Context, words: Words) -> None:
    if words[2] == DECORATION.UniformId:
        check_execution_scope(v, words, 3)


@checks_in_module(_FOR_IDS)
def _operand_order(v: Validation, words: Words) -> None:
    position = v.snapshot.position
    for at in v.anatomy(words).ids[1:]:
        if (
            position[words[at]] >= position[words[1]]
            and v.opcode_of(words[1]) != OP.DecorationGroup
        ):
            message = (
                f"{v.name(words[at])} must be defined before {v.name(words[1])}, "
                "whose decoration uses it"
            )
            raise Broken(OPERAND, message, at=at, related=(words[at], words[1]))


def _is_descriptor(type: TypeInfo) -> bool:
    return type.opcode in _DESCRIPTORS


@checks(_FOR_IDS)
def _descriptor_layout(v: Context, words: Words) -> None:
    use = read_statement(words)
    if use.kind not in (DECORATION.ArrayStrideIdEXT, DECORATION.OffsetIdEXT):
        return
    name, at, type = decoration_name(use.kind), len(words) - 1, v.type_of(words[-1])
    if not (type.is_int and type.width == 32):
        message = f"the operand of {name} is {v.describe(type)}, but must be a 32-bit integer"
        raise Broken(OPERAND, message, at=at, related=(words[at],))
    if use.kind == DECORATION.ArrayStrideIdEXT and v.integer(words[at]) == 0:
        raise Broken(OPERAND, f"{name} must not be 0", at=at, related=(words[at],))
    target = v.types[use.target]
    if (target.is_array or target.is_struct) and not v.types.contains(target, _is_descriptor):
        message = f"{v.name(use.target)} has {name}, but holds no descriptor"
        raise Broken(DESCRIPTOR_LAYOUT, message, at=1, related=(use.target,))
