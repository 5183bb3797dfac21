"""Builds a module, or adds to one."""

from typing import Any

from spvtables._binary.header import Header
from spvtables._binary.module import Module, checked_module
from spvtables._build.emitting.emitter import Emitter
from spvtables._build.emitting.undoing import assign, whole_call
from spvtables._build.expressions.language import ShaderLanguage
from spvtables._build.finishing.completeness import NewCode
from spvtables._build.finishing.history import as_it_is_now
from spvtables._build.finishing.memory_model import share_workgroup_memory
from spvtables._build.finishing.settling import Settling
from spvtables._build.finishing.source_lines import write_source_lines
from spvtables._build.finishing.stages import fit_to_stages
from spvtables._build.finishing.versions import change_version
from spvtables._build.parts.branches import Branches
from spvtables._build.parts.functions import Functions
from spvtables._build.parts.images import Images
from spvtables._build.parts.instructions import Instructions
from spvtables._build.parts.loops import Loops
from spvtables._build.parts.mathematics import Mathematics
from spvtables._build.parts.memory import Memory
from spvtables._build.parts.resources import Resources
from spvtables._build.parts.stage_variables import StageVariables
from spvtables._build.parts.types import Types
from spvtables._core.errors import EditError
from spvtables._core.pickling import public


@public
class Builder(
    Types,
    Resources,
    StageVariables,
    Memory,
    Images,
    Mathematics,
    Functions,
    Branches,
    Loops,
    Instructions,
):
    """Writes a shader from Python, or adds to a module that exists.

    A call that yields a value or a pointer gives a `Value`, on which Python's operators build
    instructions. `f32`, `vec4` and the like are types, and `global_id` and the like are built-ins.

    There is also a method for each opcode, spelled as in the specification, that takes the
    grammar's operands in order. Declarations go to their section, and a function's variables to
    its first block. Equal constants and non-aggregate types are defined once; `result_id=` always
    makes a fresh definition.

    A call, or a `with` block of a function or of control flow, that raises leaves the module as it
    was.

    Args:
        module: The module to add to, in place.
        version: The version of SPIR-V to give the module, such as (1, 3). Without one, `finish`
            raises the version as far as the new code needs.
        check: Hold each call to the validator's rules for its instruction, and raise `EditError`.

    >>> b = Builder()
    >>> data = b.storage_buffer(b.f32, binding=0)
    >>> with b.compute(64):
    ...     data[b.global_id.x] *= 2
    >>> b.finish().header.version
    (1, 0)
    """

    def __init__(
        self,
        module: Module | None = None,
        *,
        version: tuple[int, int] | None = None,
        check: bool = True,
    ) -> None:
        module = Module(header=Header()) if module is None else checked_module(module)
        if version is not None:
            change_version(module, Header(version=version).version)
        self._emitter = Emitter(module, check=check, has_version=version is not None)
        self._emitter.language = ShaderLanguage(self, self._emitter)
        self._original = as_it_is_now(module)
        # How much of the code, the declarations and the promised ids `finish` has seen.
        self._finished = (0, 0, 0)

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds the module and the promised ids. Its Builder goes on at the module's end."""
        e = self._emitter
        return {
            "_module": e.module,
            "_promised": {id: e.promised_names.get(id) for id in e.promised},
            "_check": e.check,
            "_has_version": e.notes.has_version,
            "_original": self._original(),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Older pickles may have only the first two keys."""
        Builder.__init__(self, state["_module"], check=state.get("_check", True))
        e, original = self._emitter, state.get("_original", state["_module"])
        self._original = as_it_is_now(original)
        e.notes.has_version = state.get("_has_version", False)
        e.promised += state["_promised"]
        e.promised_names.update({id: name for id, name in state["_promised"].items() if name})

    @whole_call
    def finish(
        self,
        /,
        *,
        declare: bool | None = None,
        validate: bool = True,
        target_env: str | None = None,
        source_lines: bool = False,
        **options: Any,
    ) -> Module:
        """The module. The Builder can go on afterwards.

        Args:
            declare: Unless False, add the capabilities, extensions, interfaces and memory model
                that the module needs. True also lets a module without an entry point be a library.
            validate: Run the validator, and raise for the problems that the Builder brought in.
            target_env: The API to declare and validate for, such as "vulkan1.1". Without one, a
                shader is for Vulkan.
            source_lines: Write into the module which line of your program made each instruction.
            options: Other arguments of `spvtables.validate`.

        Raises:
            EditError: An id is never defined, or a block is not finished.
            BuildError: The validator found problems. It names the lines that made them.
        """
        e, (written, declared, promised) = self._emitter, self._finished
        if options and not validate:
            raise TypeError(f"{next(iter(options))} is no argument of finish with validate=False")
        for block in e.unended:
            raise EditError(block.complaint())
        e.leave_cursor()
        for value in e.notes.places:
            if not value._is_used and e.module._items.holds(value._instruction):
                e.module.remove(value._instruction)
        assign(e.module, e.notes, "places", [])
        code = NewCode(e.module, e.code[written:], e.declarations[declared:], e.describe)
        code.note_origins()
        code.check_ids(e.promised[promised:])
        code.check_blocks()
        e.splits.mend()
        code.tidy()
        if declare is False and not validate:
            fit_to_stages(e)
            share_workgroup_memory(e)
        else:
            Settling(e, self._original(), declare, validate, target_env, options).run()
        if source_lines:
            write_source_lines(e.module)
        assign(e.module, self, "_finished", (len(e.code), len(e.declarations), len(e.promised)))
        return e.module
