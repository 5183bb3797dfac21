"""From a decoration to everything in a module that has it."""

from dataclasses import dataclass, replace

from spvtables._analysis.ids.annotations import says_nothing
from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import DECORATION, OP
from spvtables._generated.groups import DECORATIONS
from spvtables._generated.roles import MEMBER_DECORATIONS
from spvtables._validate.context import Context
from spvtables._validate.validation import Validation

GROUP_OPCODES = OP("DecorationGroup GroupDecorate GroupMemberDecorate")
STATEMENTS = frozenset(DECORATIONS) - GROUP_OPCODES


@dataclass(slots=True)
class Use:
    """A decoration on a `target` or its `member`. `statement` is the index of what says so."""

    kind: int
    target: int
    member: int | None
    parameters: Words
    statement: int = -1


def read_statement(words: Words, index: int = -1) -> Use:
    if words[0] & 0xFFFF in MEMBER_DECORATIONS:
        return Use(words[3], words[1], words[2], words[4:], index)
    return Use(words[2], words[1], None, words[3:], index)


def listed_by(words: Words) -> list[tuple[int, int | None]]:
    """The (target, member) pairs of an OpGroupDecorate or OpGroupMemberDecorate."""
    if words[0] & 0xFFFF == OP.GroupDecorate:
        return [(target, None) for target in words[2:]]
    return list(zip(words[2::2], words[3::2], strict=False))


def decorated(v: Validation, *kinds: int) -> list[Use]:
    """The uses of these decorations on ids that are defined. A group stands for its targets."""
    index = v.snapshot.derived(Statements)
    return [use for kind in kinds if kind in index.by_kind for use in index.uses(kind)]


def is_block(v: Context, struct: int) -> bool:
    has = v.annotations.has
    return has(struct, DECORATION.Block) or has(struct, DECORATION.BufferBlock)


class Statements:
    """Get it with `snapshot.derived(Statements)`. `by_kind` holds the statements' indices."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self.by_kind: dict[int, list[int]] = {}
        for anatomy, indices in snapshot.alike.items():
            if anatomy.opcode in STATEMENTS and anatomy.enumerants and not says_nothing(anatomy):
                self.by_kind.setdefault(anatomy.enumerants[0][1], []).extend(indices)
        # For each group, the indices of the instructions that apply it.
        self.listings: dict[int, list[int]] = {
            words[1]: [] for words in snapshot.find(OP.DecorationGroup)
        }
        for index in snapshot.indices(OP.GroupDecorate, OP.GroupMemberDecorate):
            self.listings.get(snapshot.words[index][1], []).append(index)
        self._uses: dict[int, list[Use]] = {}

    def uses(self, kind: int) -> list[Use]:
        if kind not in self._uses:
            found: list[Use] = []
            waiting = dict(self.listings)
            for index in sorted(self.by_kind.get(kind, ())):
                use = read_statement(self._snapshot.words[index], index)
                if use.target not in self.listings:
                    found.append(use)
                for listing in waiting.pop(use.target, ()):
                    pairs = listed_by(self._snapshot.words[listing]) if listing > index else ()
                    found += (replace(use, target=id, member=member) for id, member in pairs)
            self._uses[kind] = [use for use in found if use.target in self._snapshot.position]
        return self._uses[kind]
