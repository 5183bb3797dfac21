"""Decoration groups: what they decorate, and what may mention one."""

from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import OP
from spvtables._binary.tables.sets import NON_SEMANTIC_PREFIX
from spvtables._validate.context import Context
from spvtables._validate.interface._decorated import listed_by
from spvtables._validate.interface._wording import made_by
from spvtables._validate.interface.decoration_statements import MEMBER, member_fault
from spvtables._validate.registry import checks, checks_module, covers
from spvtables._validate.rules import Broken, Rule
from spvtables._validate.validation import Validation

GROUP = Rule(
    "decoration-group",
    "An OpDecorationGroup collects what OpDecorate puts on it. OpGroupDecorate and "
    "OpGroupMemberDecorate then pass that to other ids, each once. A group has no other use.",
)

_MAY_MENTION_A_GROUP = OP("Name Decorate GroupDecorate GroupMemberDecorate")

covers("DecorationGroup")


@checks("GroupDecorate GroupMemberDecorate")
def _listing(v: Context, words: Words) -> None:
    if v.opcode_of(words[1]) != OP.DecorationGroup:
        message = f"{v.name(words[1])} is {made_by(v, words[1])}, but must be a decoration group"
        raise Broken(GROUP, message, at=1, related=(words[1],))
    seen: set[int] = set()
    for number, (target, member) in enumerate(listed_by(words)):
        if member is not None:
            if fault := member_fault(v, target, member):
                raise Broken(MEMBER, fault, at=2 + 2 * number)
        elif v.opcode_of(target) == OP.DecorationGroup:
            message = f"{v.name(target)} is a decoration group, which no group can decorate"
            raise Broken(GROUP, message, at=2 + number)
        elif target in seen:
            raise Broken(GROUP, f"{v.name(target)} is listed twice", at=2 + number)
        seen.add(target)


@checks_module
def _mentions_of_groups(v: Validation) -> None:
    groups = {words[1] for words in v.find(OP.DecorationGroup)}
    for group, index in sorted(v.snapshot.uses_of(groups)) if groups else ():
        user = v.snapshot.words[index]
        is_non_semantic = str(v.snapshot.context(user)).startswith(NON_SEMANTIC_PREFIX)
        if user[0] & 0xFFFF not in _MAY_MENTION_A_GROUP and not is_non_semantic:
            message = f"{v.name(group)} is a decoration group, which {v.subject(user)} cannot use"
            is_target = user[0] & 0xFFFF == OP.DecorateId and user[1] == group
            v.report(GROUP, message, index if is_target else v.definitions[group])
        elif user[0] & 0xFFFF == OP.Decorate and index > v.snapshot.position[group]:
            message = f"{v.name(group)} collects only the decorations that stand before it"
            v.warn(GROUP, message, on=index, related=(group,))
