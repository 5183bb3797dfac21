"""Whether each block has a layout, and whether the stages that share one read it alike."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice
from typing import NamedTuple

from spvtables._binary.tables.known import STORAGE
from spvtables._core.errors import printable
from spvtables._core.limits import MAX_QUOTED
from spvtables._reflect.host.errors import Fault, LayoutError
from spvtables._reflect.host.shapes import Shape, Struct
from spvtables._reflect.interface import PushConstant, Resource, Variable
from spvtables._reflect.pipeline.clashes import Clashes, Piece, described, is_same, used_parts
from spvtables._reflect.pipeline.stages import Findings, Subject
from spvtables._reflect.reflection import Reflection
from spvtables._reflect.type_changes import quoted
from spvtables._reflect.types import Type, innermost
from spvtables._reflect.vulkan import ShaderStage, stage_words

_WITH_A_LAYOUT = STORAGE("Workgroup ShaderRecordBufferKHR")
# A pipeline of ray-tracing shaders may have hundreds of views of one slot.
_MOST_PAIRS = 1000
_RULES: dict[Fault | None, str] = {"overlap": "overlap", "length": "unknown-size"}


class View(NamedTuple):
    """A block as the code of one variable's users sees it."""

    reflection: Reflection
    variable: Resource | PushConstant
    shape: Shape

    @property
    def piece(self) -> Piece:
        return Piece(self.shape, 0, used_parts(self.variable.used_paths, self.shape))


class Blocks:
    def __init__(self, reflections: list[Reflection], findings: Findings) -> None:
        self._findings = findings
        self._clashes = Clashes()
        self._refused: set[tuple[Reflection, int]] = set()
        for reflection in reflections:
            for each in reflection.interface.variables:
                if each.stages and each.storage_class in _WITH_A_LAYOUT:
                    self._shape(reflection, each, innermost(each.type))

    def compare(
        self, subject: str, sharing: Sequence[tuple[Reflection, Resource | PushConstant]]
    ) -> list[View]:
        """Reports where variables that name the same bytes disagree. Gives those that it compared."""
        views = [
            View(reflection, variable, shape)
            for reflection, variable in sharing
            if (shape := self._shape(reflection, variable, variable.type))
        ]
        # Each element of a bindless array may be another kind of buffer.
        fixed = [each for each in views if getattr(each.variable, "count", 1) is not None]
        views = list(_without_aliases(fixed)) if fixed[1:] else []
        pairs = combinations([(each, each.piece) for each in views], 2)
        has_warned = False
        for (first, one), (second, other) in islice(pairs, _MOST_PAIRS):
            had_steps = self._clashes.steps_left
            meetings = list(self._clashes.meetings(one, other))
            if clash := next((pair for pair in meetings if not is_same(*pair)), None):
                self._findings.problem("member-type", *_told(subject, first, second, *clash))
                break
            swaps = (pair for pair in meetings if _is_swapped(first.shape, second.shape, *pair))
            if not has_warned and (swap := next(swaps, None)):
                self._findings.warning("member-order", *_told(subject, first, second, *swap))
                has_warned = True
            if had_steps and not self._clashes.steps_left:
                stages = first.variable.stages | second.variable.stages
                message = f"the blocks from {subject} on are too large to be compared"
                self._findings.warning("unchecked", stages, message)
        return views

    def _shape(
        self, reflection: Reflection, variable: Resource | PushConstant | Variable, type: Type
    ) -> Shape | None:
        if type.kind != "struct" or (reflection, type.id) in self._refused:
            return None
        try:
            return reflection.shapes.of(type)
        except LayoutError as error:
            self._refused.add((reflection, type.id))
            # A device may well lay out what we cannot, such as a block that holds descriptors.
            if error._fault in _RULES:
                block = (
                    f"the block {quoted(variable.name)} of the {stage_words(variable.stages)} stage"
                )
                self._findings.problem(
                    _RULES[error._fault],
                    variable.stages,
                    f"{block}: {error}",
                    (reflection, variable.id),
                )
            return None


def _told(
    subject: str, first: View, second: View, one: Piece, other: Piece
) -> tuple[ShaderStage, str, Subject]:
    later = max(first, second, key=lambda each: each.variable.stages)
    return (
        first.variable.stages | second.variable.stages,
        f"in {subject}, {_use(first, one)}, but {_use(second, other)}",
        (later.reflection, later.variable.id),
    )


def _without_aliases(views: list[View]) -> Iterator[View]:
    """An entry point that has two views of one slot means to read its bytes in two ways."""
    seen: dict[Reflection, int] = {}
    twice: dict[Reflection, int] = {}
    users = [(each, each.reflection.usage.masks[each.variable.id]) for each in views]
    for (reflection, _, _), mask in users:
        twice[reflection] = twice.get(reflection, 0) | seen.get(reflection, 0) & mask
        seen[reflection] = seen.get(reflection, 0) | mask
    return (view for view, mask in users if mask & ~twice[view.reflection])


def _is_swapped(first: Shape, second: Shape, one: Piece, other: Piece) -> bool:
    """Two members in one place have different names, and one block has the other's elsewhere."""
    if one.path == other.path or not (isinstance(first, Struct) and isinstance(second, Struct)):
        return False
    names = [each.path.replace("[", ".").partition(".")[0] for each in (one, other)]
    twins = (
        (first.fields[name], second.fields[name])
        for name in names
        if name in first.fields and name in second.fields
    )
    return names[0] != names[1] and any(a.member.name and a.offset != b.offset for a, b in twins)


def _use(view: View, piece: Piece) -> str:
    stage, path = stage_words(view.variable.stages), printable(piece.path, MAX_QUOTED)
    return f"the {stage} stage has '{path}' as {described(piece)} at offset {piece.offset}"
