"""What a listing adds for `source=True`, and what it keeps for `function=`."""

from spvtables._analysis.control.bodies import Bodies, Body
from spvtables._analysis.control.function_names import find_function
from spvtables._analysis.interface.entry_points import entry_points
from spvtables._analysis.snapshot import Snapshot
from spvtables._analysis.source.instruction_lines import Places
from spvtables._binary.codec import decode
from spvtables._binary.container.index import ANNOTATIONS, targets_of
from spvtables._binary.tables.known import OP
from spvtables._generated.roles import SECTION_NAMES, SECTIONS

_SETTINGS = [
    opcode
    for opcode, section in SECTIONS.items()
    if SECTION_NAMES[section] in ("capabilities", "extensions", "memory_model")
]
_MODES = OP("ExecutionMode ExecutionModeId")
_CONTINUATIONS = OP(
    "TypeStructContinuedINTEL ConstantCompositeContinuedINTEL SpecConstantCompositeContinuedINTEL"
)


def notes_and_choice(
    binary: bytes, source: bool, function: int | str | None
) -> tuple[dict[int, list[str]], set[int] | None]:
    """The arguments `notes` and `only` of the disassembler's `listing`."""
    module = decode(binary, max_size=len(binary))
    snapshot = Snapshot.of(module)
    captions = snapshot.derived(Places).captions if source else {}
    only = None if function is None else needed_by(snapshot, find_function(module, function))
    return {index: [caption] for index, caption in captions.items()}, only


def needed_by(snapshot: Snapshot, body: Body) -> set[int]:
    """The indices of a function and of the declarations that it needs, but of no other function."""
    function_at = snapshot.derived(Bodies).function_at
    statements = _statements_by_target(snapshot)
    waiting = [*range(body.start, body.stop), *snapshot.indices(*_SETTINGS)]
    waiting += [
        entry.index for entry in snapshot.derived(entry_points) if entry.function == body.id
    ]
    if body.start and snapshot.words[body.start - 1][0] & 0xFFFF == OP.Line:
        waiting.append(body.start - 1)
    needed: set[int] = set()
    while waiting:
        if (index := waiting.pop()) in needed:
            continue
        needed.add(index)
        for id in _ids_to_follow(snapshot, index):
            position = snapshot.position.get(id)
            if position is None or function_at[position] in (0, body.id):
                waiting += statements.pop(id, ())
            if position is not None and not function_at[position]:
                waiting.append(position)
        if any(
            each[0] & 0xFFFF in _CONTINUATIONS for each in snapshot.words[index + 1 : index + 2]
        ):
            waiting.append(index + 1)
    return needed


def _statements_by_target(snapshot: Snapshot) -> dict[int, list[int]]:
    """The instructions that say something about an id without defining it."""
    found: dict[int, list[int]] = {}
    for index in snapshot.indices(*ANNOTATIONS, *_MODES, OP.TypeForwardPointer):
        for target in targets_of(snapshot.words[index]):
            found.setdefault(target, []).append(index)
    return found


def _ids_to_follow(snapshot: Snapshot, index: int) -> list[int]:
    words = snapshot.words[index]
    anatomy = snapshot.anatomy(words)
    # A group's other targets are no concern of this function.
    is_group = anatomy.opcode in (OP.GroupDecorate, OP.GroupMemberDecorate)
    places = anatomy.ids[:1] if is_group else (*anatomy.ids, anatomy.result)
    return [words[place] for place in places if place]
