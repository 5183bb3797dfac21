"""Names, lines and other instructions that do not change what a module does."""

from spvtables._analysis.source.debug_sets import is_non_semantic
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import OP
from spvtables._binary.tables.spellings import name_of
from spvtables._generated.roles import DEBUG, DECORATIONS
from spvtables._validate.context import Context
from spvtables._validate.registry import checks, checks_in_module, checks_module, covers
from spvtables._validate.rules import Broken, Rule
from spvtables._validate.structure.definitions import FORWARD_REFERENCE
from spvtables._validate.validation import Validation

DEBUG_TARGET = Rule(
    "debug-target",
    "OpMemberName names a member that its struct has, and OpLine gives its file as an OpString.",
)
NON_SEMANTIC_USE = Rule(
    "non-semantic-use",
    "The instructions of a NonSemantic set can be removed at any time, so real code cannot use "
    "their results.",
)

covers("Name String SourceContinued SourceExtension ModuleProcessed")


@checks("MemberName")
def _member_name(v: Context, words: Words) -> None:
    struct, member = v.types[words[1]], words[2]
    if not struct.is_struct:
        raise Broken(DEBUG_TARGET, _not_an(v, words, 1, "OpTypeStruct"), at=1)
    if member >= len(struct.member_ids):
        message = f"{v.name(struct.id)} has no member {member}; it has {len(struct.member_ids)}"
        raise Broken(DEBUG_TARGET, message, at=2, related=(struct.id,))


@checks("Line")
def _line(v: Context, words: Words) -> None:
    if v.definitions[words[1]][0] & 0xFFFF != OP.String:
        raise Broken(DEBUG_TARGET, _not_an(v, words, 1, "OpString"), at=1)


@checks("Source")
def _source(v: Context, words: Words) -> None:
    if len(words) > 3 and v.opcode_of(words[3]) != OP.String:
        v.warn(DEBUG_TARGET, _not_an(v, words, 3, "OpString"), at=3)


@checks_in_module("ExtInstWithForwardRefsKHR")
def _forward_references(v: Validation, words: Words) -> None:
    anatomy = v.anatomy(words)
    if not is_non_semantic(anatomy.ext_set):
        message = "OpExtInstWithForwardRefsKHR is only for non-semantic sets; use OpExtInst"
        raise Broken(FORWARD_REFERENCE, message, at=3)
    if all(v.snapshot.position[words[at]] < v.index for at in anatomy.ids):
        message = f"{v.subject(words)} names no later id, so it must be a plain OpExtInst"
        raise Broken(FORWARD_REFERENCE, message)


def _not_an(v: Context, words: Words, at: int, expected: str) -> str:
    found = name_of("Op", v.opcode_of(words[at]))
    return f"{v.operand(words, at)} must be an {expected}, but {v.name(words[at])} is an {found}"


@checks_module
def _non_semantic_results(v: Validation) -> None:
    snapshot = v.snapshot
    remarks = {
        index
        for anatomy, indices in snapshot.alike.items()
        if anatomy.ext_set and is_non_semantic(anatomy.ext_set)
        for index in indices
    }
    results = {snapshot.words[index][2] for index in remarks}
    for id, index in snapshot.uses_of(results) if results else ():
        words = snapshot.words[index]
        if index not in remarks and words[0] & 0xFFFF not in DEBUG | DECORATIONS:
            at = next(place for place in v.anatomy(words).ids if words[place] == id)
            message = f"{v.operand(words, at)} {v.name(id)} comes from a non-semantic instruction"
            v.report(NON_SEMANTIC_USE, message, index, at=at)
