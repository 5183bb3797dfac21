"""Builds a module, or adds to one, a method call for each instruction."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from importlib import import_module
from typing import Any

from spvtables._binary import writer
from spvtables._binary.descriptions import descriptors_of
from spvtables._binary.header import Header
from spvtables._binary.instruction import Instruction, detached, with_lead
from spvtables._binary.module import Module, checked_module
from spvtables._binary.retired import following_or_retired, retired_call
from spvtables._binary.sets import NON_SEMANTIC_EXTENSION, SETS_BY_MODULE, ExtSet, find_set
from spvtables._binary.spellings import meanings
from spvtables._binary.strings import read_string
from spvtables._binary.typed_operands import table_of
from spvtables._binary.walker import Misfit
from spvtables._build.composites import build_constant
from spvtables._build.cursor import Cursor
from spvtables._build.finishing import finish
from spvtables._core.errors import EditError, EditOperandError, EncodeError, brief
from spvtables._core.ids import Id
from spvtables._core.slot import Slot
from spvtables._generated import opcodes, roles
from spvtables._generated.builder_methods import BuilderMethods, Operand

_CONSTANT_ENUMS = {"IdScope": "Scope", "IdMemorySemantics": "MemorySemantics"}
_NON_SEMANTIC_IS_CORE = (1, 6)
# Stands in for the result id until it is known that the instruction is new.
_PLACEHOLDER = Id(1)


def _by_content(instruction: Instruction) -> Sequence[tuple[int, ...]]:
    form = instruction._form
    if form.number not in roles.SHARED:
        return ()
    words = instruction.words
    return (words[: form.lead] + words[form.lead + 1 :] if form.lead else words,)


class Builder(BuilderMethods):
    """Adds instructions to a new module, or to `module` in place.

    There is a method for each opcode, spelled as in the specification, that takes the grammar's
    operands in order and returns the result id. Declarations go to their section, and a function's
    variables to its first block. Equal constants and non-aggregate types are defined once;
    `result_id=` always makes a fresh definition.

    >>> b = Builder(version=(1, 3))
    >>> half = b.constant(b.OpTypeFloat(32), 0.5)
    >>> [str(each) for each in b.finish()]
    ['%1 = OpTypeFloat 32', '%2 = OpConstant %1 0.5']
    """

    def __init__(
        self, module: Module | None = None, *, version: tuple[int, int] | None = None
    ) -> None:
        self._module = Module(header=Header()) if module is None else checked_module(module)
        if version is not None:
            self._module.header = self._module.header.replace(version=version)
        self._cursor = Cursor(self._module)
        self._added: list[Instruction] = []
        # The ids from new_id(), with their names.
        self._promised: dict[int, str | None] = {}
        self._may_reuse: dict[int, bool] = {}

    def new_id(self, name: str | None = None) -> Id:
        """An id to use now and define later with `result_id=`. `name` is for error messages."""
        id = self._module.new_id()
        self._promised[id] = name
        return id

    def constant(self, type_id: Id, value: float | Sequence[Any]) -> Id:
        """The constant of a type: from a bool or a number, or a sequence for a composite."""
        self._id(type_id, "constant", "the type")
        with self._all_or_nothing():
            return build_constant(self, self._module, type_id, value)

    def ext(
        self, instruction: int, result_type: Id, /, *operands: Operand, result_id: Id | None = None
    ) -> Id:
        """Call a member of an `Op` in `spvtables.ext`. Its set and extension are declared once."""
        table = table_of(instruction) or ""
        ext_set = SETS_BY_MODULE.get(table.removesuffix(".Op"))
        ext_set, key = retired_call(instruction) or (ext_set, instruction)
        if ext_set is None:
            raise EditOperandError(
                f"expected a member such as glsl_std_450.Op.Sqrt, not {brief(instruction)}"
            )
        with self._all_or_nothing():
            set_id = self._import(ext_set, key)
            return self.OpExtInst(result_type, set_id, instruction, *operands, result_id=result_id)

    def after(self, anchor: Instruction) -> AbstractContextManager[None]:
        """In the `with` block, code goes after `anchor`, or as near to there as is allowed."""
        return self._at(Cursor(self._module).move(anchor, after=True))

    def before(self, anchor: Instruction) -> AbstractContextManager[None]:
        """In the `with` block, code goes before `anchor`, or as near to there as is allowed."""
        return self._at(Cursor(self._module).move(anchor, after=False))

    def finish(self) -> Module:
        """The module. Raises `EditError` for an id that is never defined or an unfinished block."""
        self._leave_cursor()
        finish(self._module, self._added, self._promised, self._describe)
        return self._module

    @contextmanager
    def _at(self, cursor: Cursor) -> Iterator[None]:
        outer, self._cursor = self._cursor, cursor
        try:
            yield
            self._leave_cursor()
        finally:
            self._cursor = outer

    def _leave_cursor(self) -> None:
        for variable in self._cursor.variables:
            raise EditError(f"the function of {self._describe(variable.result)} has no block")
        self._cursor.flush_lines()

    @contextmanager
    def _all_or_nothing(self) -> Iterator[None]:
        count = len(self._added)
        try:
            yield
        except EditError:
            self._take_back(count)
            raise

    def _take_back(self, count: int) -> None:
        """Remove the declarations that a failing call made on its way."""
        while len(self._added) > count:
            self._module.remove(self._added.pop())

    def _import(self, ext_set: ExtSet, instruction: int | str) -> Id:
        extensions = list(descriptors_of(ext_set.table)[instruction].extensions)
        if ext_set.tail and self._module._header.version < _NON_SEMANTIC_IS_CORE:
            extensions.append(NON_SEMANTIC_EXTENSION)
        for extension in extensions:
            self.OpExtension(extension)
        for imported in self._module.find(opcodes.OpExtInstImport):
            found = find_set(read_string(imported.words[2:]))
            if found and found.pattern == ext_set.pattern:
                return imported.result
        return self.OpExtInstImport(import_module(f"spvtables.ext.{ext_set.module}").IMPORT_NAME)

    def _describe(self, id: int) -> str:
        name = self._promised.get(id) or self._module.name_of(id)
        return f"%{id} ({brief(name)})" if name else f"%{id}"

    def _add(self, name: str, operands: tuple[Operand | None, ...]) -> None:
        instruction = self._make(name, None, None, operands)
        if not self._existing(instruction):
            self._place(instruction)

    def _define(
        self,
        name: str,
        result_type: Id | None,
        result_id: Id | None,
        operands: tuple[Operand | None, ...],
    ) -> Id:
        if result_type is not None:
            self._id(result_type, name, "the result type")
        if result_id is not None and self._module.definition(
            self._id(result_id, name, "result_id")
        ):
            raise EditError(f"{self._describe(result_id)} is already defined")
        instruction = self._make(
            name, result_type, _PLACEHOLDER if result_id is None else result_id, operands
        )
        if result_id is None:
            if existing := self._existing(instruction):
                return existing.result
            instruction = instruction.replace(result_id=self._module.new_id())
        self._place(instruction)
        if instruction._form.number in roles.SHARED:
            self._may_reuse[instruction.result] = result_id is None
        return instruction.result

    def _place(self, instruction: Instruction) -> None:
        self._cursor.place(instruction)
        self._added.append(instruction)

    def _existing(self, instruction: Instruction) -> Instruction | None:
        for key in _by_content(instruction):
            for found in self._module._index(_by_content).get(key):
                if found.result_id is None or self._is_reusable(found):
                    return found
        return None

    def _is_reusable(self, found: Instruction) -> bool:
        if found.result in self._may_reuse:
            return self._may_reuse[found.result]
        # A decoration sets a pointer or a constant apart. No other type may be defined twice.
        is_unique = found._form.number in roles.TYPES and "Pointer" not in found.name
        return is_unique or not self._module.decorations(found.result)

    def _make(
        self,
        name: str,
        result_type: Id | None,
        result_id: Id | None,
        operands: tuple[Operand | None, ...],
    ) -> Instruction:
        opcode, lead, slots = meanings("Op")[name]
        values, count = list(operands), len(self._added)
        while values and values[-1] is None:
            values.pop()
        try:
            words = [opcode, *writer.lead_words(name, lead, result_type, result_id)]
            resolve = self._module._find_context
            context = writer.write(name, slots, words, values, resolve, convert=self._operand, follow=following_or_retired)
        except EncodeError as error:
            self._take_back(count)
            raise EditOperandError(*error.args) from None
        return with_lead(detached(tuple(words), context), lead)

    def _operand(self, slot: Slot, value: Any) -> object:
        if slot.role != "id" or isinstance(value, Id):
            return value
        if slot.kind in _CONSTANT_ENUMS and table_of(value) == _CONSTANT_ENUMS[slot.kind]:
            return self.constant(self._unsigned_type(), int(value))
        raise Misfit(f"not {brief(value)}; for a number, use constant()")

    def _unsigned_type(self) -> Id:
        for each in self._module.find(opcodes.OpTypeInt):
            if each.operands == (32, 0):
                return each.result
        return self.OpTypeInt(32, 0)

    @staticmethod
    def _id(value: Id, name: str, what: str) -> Id:
        if not isinstance(value, Id):
            raise EditOperandError(f"{name}: {what} must be an Id, not {brief(value)}")
        return value
