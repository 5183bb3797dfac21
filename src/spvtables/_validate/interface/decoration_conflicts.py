"""Decorations that repeat, exclude each other, or do not suit the rest of the module."""

from spvtables._analysis.interface.listed_variables import Mentions
from spvtables._binary.tables.known import DECORATION, MEMORY_MODEL, MODE, OP
from spvtables._generated.decorations import DECORATIONS
from spvtables._validate.interface._decorated import Statements, decorated, read_statement
from spvtables._validate.interface._wording import decoration_name, entry_name, target_name
from spvtables._validate.interface.decoration_statements import FAST_MATH
from spvtables._validate.registry import checks_module
from spvtables._validate.rules import Rule
from spvtables._validate.validation import Validation

REPEATED = Rule(
    "decoration-repeated",
    "An id or member may have each decoration once, even if both say the same. FuncParamAttr and "
    "UserSemantic are the exceptions.",
)
CONFLICT = Rule(
    "decoration-conflict",
    "Some decorations contradict each other, such as RowMajor and ColMajor, or Restrict and "
    "Aliased. One target cannot have both.",
)
MEMORY_MODEL_DECORATION = Rule(
    "decoration-memory-model",
    "The Vulkan memory model replaces the Coherent and Volatile decorations with operands of each "
    "load, store and image access.",
)
FAST_MATH_DEFAULT = Rule(
    "fast-math-default",
    "An entry point with the FPFastMathDefault mode states its flags one by one. Its code cannot "
    "use the older NoContraction decoration or the Fast flag.",
)

# spirv-val does not look for repeats of what the other opcodes state.
_COUNTED = OP("Decorate MemberDecorate MemberDecorateIdEXT")


@checks_module
def _repeats(v: Validation) -> None:
    words = v.snapshot.words
    for kind, indices in v.snapshot.derived(Statements).by_kind.items():
        is_repeatable = kind in DECORATIONS and DECORATIONS[kind].repeats
        # After the target comes a member, or else the decoration itself.
        targets = {words[index][1:3] for index in indices}
        if is_repeatable or len(targets) == len(indices):
            continue
        seen: dict[tuple[int, int | None], bool] = {}
        for index in sorted(indices):
            use = read_statement(words[index])
            key, is_counted = (use.target, use.member), words[index][0] & 0xFFFF in _COUNTED
            if key in seen and use.target in v.snapshot.position:
                message = f"{target_name(v, *key)} is decorated with {decoration_name(kind)} twice"
                say = v.report if is_counted and seen[key] else v.warn
                say(REPEATED, message, on=v.definitions[use.target])
            seen[key] = seen.get(key, False) or is_counted


@checks_module
def _exclusions(v: Validation) -> None:
    present, words = v.snapshot.derived(Statements).by_kind, v.snapshot.words
    for kind in present.keys() & DECORATIONS.keys():
        other = DECORATIONS[kind].excludes
        if other is None or other not in present:
            continue
        others = {(use.target, use.member): use.statement for use in decorated(v, other)}
        for use in decorated(v, kind):
            if (index := others.get((use.target, use.member))) is not None:
                message = (
                    f"{target_name(v, use.target, use.member)} cannot have both "
                    f"{decoration_name(kind)} and {decoration_name(other)}"
                )
                is_direct = words[index][1] == words[use.statement][1] == use.target
                say = v.report if is_direct else v.warn
                say(CONFLICT, message, on=v.definitions[use.target])


@checks_module
def _replaced_by_memory_model(v: Validation) -> None:
    if v.memory_model == MEMORY_MODEL.Vulkan:
        for use in decorated(v, DECORATION.Coherent, DECORATION.Volatile):
            message = (
                f"{target_name(v, use.target, use.member)} is {decoration_name(use.kind)}, "
                "which the Vulkan memory model does not allow"
            )
            v.report(MEMORY_MODEL_DECORATION, message, v.definitions[use.target])


@checks_module
def _replaced_by_fast_math_default(v: Validation) -> None:
    with_default = sum(each.bit for each in v.entries if MODE.FPFastMathDefault in each.modes)
    if not with_default:
        return
    for use in decorated(v, DECORATION.NoContraction, DECORATION.FPFastMathMode):
        if use.kind == DECORATION.FPFastMathMode and not use.parameters[0] & FAST_MATH.Fast:
            continue
        index = v.snapshot.position[use.target]
        if function := v.bodies.function_at[index]:
            reached_by = v.calls.reached_by[function]
        else:
            reached_by = v.snapshot.derived(Mentions).entries[use.target]
        if offenders := reached_by & with_default:
            what = "NoContraction" if use.kind == DECORATION.NoContraction else "the Fast flag"
            entry = v.entries[offenders.bit_length() - 1]
            message = (
                f"{v.name(use.target)} has {what}, but {entry_name(entry)} has FPFastMathDefault"
            )
            v.report(FAST_MATH_DEFAULT, message, index)
