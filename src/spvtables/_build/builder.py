"""Builds a module, or adds to one."""

from typing import Any

from spvtables._binary.header import Header
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module, checked_module
from spvtables._build.branches import Branches
from spvtables._build.calls import assign, whole_call
from spvtables._build.finishing import Finishing
from spvtables._build.loops import Loops
from spvtables._build.origins import place_of
from spvtables._build.stage_variables import StageVariables
from spvtables._core.errors import EditError
from spvtables._core.pickling import public
from spvtables._edit.declaring import declare_missing
from spvtables._validate.report import ValidationError, ValidationProblem
from spvtables._validate.validate import validate as validate_module


@public
class BuildError(ValidationError, EditError):
    """`Builder.finish` found the module invalid.

    `problems` is as in `ValidationError`. `lines` holds, for each, the place in your program that
    made its instruction, such as "shader.py:12", or None.
    """

    def __init__(self, problems: list[ValidationProblem], lines: list[str | None]) -> None:
        super().__init__(problems)
        self.args, self.lines = (problems, lines), lines

    def __str__(self) -> str:
        pairs = zip(self.problems, self.lines, strict=True)
        return "\n".join(f"{line}: {problem}" if line else str(problem) for problem, line in pairs)


@public
class Builder(Branches, Loops, StageVariables):
    """Adds instructions to a new module, or to one that exists.

    There is a method for each opcode, spelled as in the specification, that takes the grammar's
    operands in order and returns the result id. Declarations go to their section, and a function's
    variables to its first block. Equal constants and non-aggregate types are defined once;
    `result_id=` always makes a fresh definition.

    A call, or a `with` block of a function or of control flow, that raises leaves the module as it
    was.

    Args:
        module: The module to add to, in place.
        version: The version of SPIR-V to give the module, such as (1, 3).
        check: Hold each call to the validator's rules for its instruction, and raise `EditError`.

    >>> b = Builder(version=(1, 3))
    >>> half = b.constant(b.OpTypeFloat(32), 0.5)
    >>> [str(each) for each in b.finish()]
    ['%1 = OpTypeFloat 32', '%2 = OpConstant %1 0.5']
    """

    def __init__(
        self,
        module: Module | None = None,
        *,
        version: tuple[int, int] | None = None,
        check: bool = False,
    ) -> None:
        module = Module(header=Header()) if module is None else checked_module(module)
        if version is not None:
            module.header = module.header.replace(version=version)
        super().__init__(module, check=check)
        # How many of the added instructions, and of the promised ids, `finish` has seen.
        self._finished = (0, 0)

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds the module and the promised ids. Its Builder goes on at the module's end."""
        promised = {id: self._promised_names.get(id) for id in self._promised}
        return {"_module": self._module, "_promised": promised, "_check": self._check}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickle of version 0.1.0 has the first two keys too."""
        Builder.__init__(self, state["_module"], check=state.get("_check", False))
        self._promised += state["_promised"]
        self._promised_names.update({id: name for id, name in state["_promised"].items() if name})

    @whole_call
    def finish(
        self,
        /,
        *,
        declare: bool | None = None,
        validate: bool = False,
        target_env: str | None = None,
        **options: Any,
    ) -> Module:
        """The module. The Builder can go on afterwards.

        Args:
            declare: Add the capabilities, extensions and interfaces that the module needs, as
                `edit.declare_missing` does. Unless it is given, that is done if `entry_point` was
                used.
            validate: Run the validator.
            target_env: The API to declare and validate for, such as "vulkan1.1".
            options: Other arguments of `spvtables.validate`.

        Raises:
            EditError: An id is never defined, or a block is not finished.
            BuildError: The validator found problems. It names the lines that made them.
        """
        if options and not validate:
            raise TypeError(f"{next(iter(options))} is no argument of finish without validate=True")
        for block in self._unended:
            raise EditError(block.complaint())
        module, (added, promised) = self._module, self._finished
        self._leave_cursor()
        finishing = Finishing(module, self._added[added:], self._describe)
        finishing.check_ids(self._promised[promised:])
        finishing.check_blocks()
        self._splits.mend()
        finishing.tidy()
        if self._stage is not None if declare is None else declare:
            declare_missing(module, target_env=target_env)
        self._fit_to_stages()
        if validate:
            self._validate(target_env, {**dict.fromkeys(self._layout_options, True), **options})
        assign(module, self, "_finished", (len(self._added), len(self._promised)))
        return module

    def _validate(self, target_env: str | None, options: dict[str, Any]) -> None:
        if problems := validate_module(self._module, target_env=target_env, **options).problems:
            raise BuildError(problems, [self._line_of(each.instruction) for each in problems])

    def _line_of(self, instruction: Instruction | None) -> str | None:
        """An edit may have replaced the object, as `declare_missing` does an entry point's."""
        if instruction is None:
            return None
        alike = [each for each in self._added if each.instruction._number == instruction._number]
        found = [each for each in alike if each.instruction is instruction] or [
            each
            for each in alike
            if not self._module._items.holds(each.instruction)
            and _is_successor(instruction, each.instruction)
        ]
        return place_of(found[0].origin) if found else None


def _is_successor(new: Instruction, old: Instruction) -> bool:
    if old.result_id is not None:
        return old.result_id == new.result_id
    return new.words[1 : len(old.words)] == old.words[1:]
