"""Checks and tidies what was added. The work grows with that, and not with the module."""

from collections.abc import Callable, Iterable

from spvtables._analysis.control.enclosing_block import (
    BEFORE_BRANCH,
    body_of,
    first_unmarked,
    function_of,
    is_mark,
    label_of,
    onwards,
)
from spvtables._analysis.source.python_origins import Origin, PythonOrigins
from spvtables._binary.container import index
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module
from spvtables._binary.tables.known import OP
from spvtables._build.emitting.cursor import ORDINARY
from spvtables._build.emitting.emitter import Added
from spvtables._build.emitting.origins import place_of
from spvtables._core.errors import EditError
from spvtables._core.ids import Id
from spvtables._edit.blocks import localise_sampled_images
from spvtables._edit.sections import move_before
from spvtables._generated import roles

_HEAD = OP("Function FunctionParameter")
_AFTER_A_BLOCK = OP("Label FunctionEnd")


class NewCode:
    def __init__(
        self,
        module: Module,
        code: list[Added],
        declarations: list[Added],
        describe: Callable[[int], str],
    ) -> None:
        self._module = module
        self._declarations = declarations
        self._describe = describe
        # What is still there of the code. An edit may have replaced an instruction since.
        self._code: dict[int, Added] = {}
        holds = module._items.holds
        for each in code:
            if holds(each[0]):
                self._code.setdefault(id(each[0]), each)
            elif successor := self._successor(each[0]):
                self._code.setdefault(id(successor), (successor, each[1]))

    def note_origins(self) -> None:
        PythonOrigins.of(self._module).note([*self._declarations, *self._code.values()])

    def check_ids(self, unknown: Iterable[Id]) -> None:
        """They had no definition when they were promised or used."""
        for used in unknown:
            if self._module.definition(used) is None and (users := self._module.uses(used)):
                raise _error(
                    f"{self._describe(used)} is used by {users[0].name}, but never defined; "
                    "define it by passing it as result_id=",
                    PythonOrigins.of(self._module).origin(users[0]),
                )

    def check_blocks(self) -> None:
        """Looks at each added instruction together with its neighbours."""
        items, seen = self._module._items, set()
        for start, origin in self._code.values():
            if id(start) in seen or is_mark(start):
                continue
            is_first = start._number in roles.BODY_STARTS
            previous = None if is_first else first_unmarked(items.preceding(start))
            following: Instruction | None
            for following in onwards(self._module, start):
                is_ordinary = following._number in ORDINARY
                if not is_ordinary and is_mark(following):
                    continue
                is_new = id(following) in self._code and id(following) not in seen
                origin = self._code[id(following)][1] if is_new else origin
                fits = previous is None or (is_ordinary and previous._number in ORDINARY)
                if previous and not fits and (message := self._misfit(previous, following)):
                    raise _error(message, origin)
                seen.add(id(following))
                previous = following
                if not is_new or following._number in roles.BODY_ENDS:
                    break
            else:
                raise _error(self._misfit(previous or start, None) or "", origin)

    def tidy(self) -> None:
        module = self._module
        code = [each for each, _ in self._code.values() if module._items.holds(each)]
        if module._index(index.by_opcode).count(OP.SampledImage):
            users = [each for each in code if self._uses_a_sampled_image(each)]
            for label in dict.fromkeys(label_of(module, each) for each in users):
                if label:
                    localise_sampled_images(module, label)
        for start in code:
            if start._number == OP.Function:
                self._hoist_if_declaration(start)

    def _successor(self, instruction: Instruction) -> Instruction | None:
        successor = instruction.result_id and self._module.definition(instruction.result_id)
        return successor if successor and successor._number == instruction._number else None

    def _misfit(self, previous: Instruction, following: Instruction | None) -> str | None:
        before = previous._number
        after = OP.Function if following is None else following._number
        is_between_blocks = before in _HEAD or before in roles.TERMINATORS
        if after in roles.BODY_STARTS and is_between_blocks:
            return f"the function {self._function(previous)} has no OpFunctionEnd; add one"
        if after in _AFTER_A_BLOCK or after in roles.BODY_STARTS:
            if is_between_blocks:
                return None
            return f"{self._block(previous)} is not terminated: it needs a branch or a return"
        assert following is not None
        if before in _HEAD and after != OP.FunctionParameter:
            return (
                f"{following.name} stands before the first OpLabel of {self._function(previous)}; "
                "start a block first"
            )
        if before in roles.TERMINATORS:
            return (
                f"{self._block(previous)} goes on after its {previous.name}; "
                "start the next one with OpLabel"
            )
        if before in BEFORE_BRANCH and after not in roles.TERMINATORS:
            return f"{previous.name} in {self._block(previous)} must directly precede the branch"
        return None

    def _block(self, instruction: Instruction) -> str:
        label = label_of(self._module, instruction)
        return f"the block {self._describe(label.result)}" if label else "the last block"

    def _function(self, instruction: Instruction) -> str:
        start = function_of(self._module, instruction)
        return self._describe(start.result_id or 0) if start else "at the end"

    def _uses_a_sampled_image(self, instruction: Instruction) -> bool:
        used = filter(None, map(self._module.definition, instruction.ids))
        return any(each._number == OP.SampledImage for each in used)

    def _hoist_if_declaration(self, start: Instruction) -> None:
        """A function without a body must come before every function that has one."""
        module = self._module
        head_end = next(each for each in onwards(module, start) if each._number in _AFTER_A_BLOCK)
        if head_end._number == OP.Label:
            return
        label = module._index(index.by_opcode).first(OP.Label)
        first = function_of(module, label) if label else None
        if first and module.index(first) < module.index(start):
            move_before(module, first, body_of(module, start))


def _error(message: str, origin: Origin | None) -> EditError:
    return EditError(f"{message} (near {place_of(origin)})" if origin else message)
