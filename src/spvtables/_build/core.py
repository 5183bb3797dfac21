"""The part of the Builder that turns one call into one instruction."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from importlib import import_module
from typing import Any, NamedTuple

from spvtables._analysis.lookups import Lookups
from spvtables._analysis.types.names import type_name
from spvtables._analysis.types.table import UNKNOWN, TypeInfo, Types
from spvtables._binary.instruction import Instruction, detached
from spvtables._binary.module import Module
from spvtables._binary.operands import writer
from spvtables._binary.operands.context import Context
from spvtables._binary.operands.typed_operands import table_of
from spvtables._binary.operands.walker import Misfit
from spvtables._binary.tables.descriptions import descriptors_of
from spvtables._binary.tables.known import OP
from spvtables._binary.tables.sets import NON_SEMANTIC_EXTENSION, SETS_BY_MODULE, ExtSet
from spvtables._binary.tables.spellings import current_numbers
from spvtables._build.calls import Block, append, assign, put, whole_call
from spvtables._build.checking import check_placed, check_writable
from spvtables._build.composites import build_constant
from spvtables._build.cursor import Cursor
from spvtables._build.origins import Origin, caller
from spvtables._build.remembered import Remembered
from spvtables._build.sharing import equal_declaration, existing_import
from spvtables._build.splits import Splits
from spvtables._core.errors import EditError, EditOperandError, EncodeError, brief, printable
from spvtables._core.ids import Id
from spvtables._core.limits import MAX_QUOTED
from spvtables._core.slot import RESULT_ONLY, TYPE_AND_RESULT, Slot
from spvtables._edit.anchors import current
from spvtables._edit.safety import named
from spvtables._generated import roles
from spvtables._generated.builder_methods import BuilderMethods, Operand
from spvtables._generated.instructions import INSTRUCTIONS

_CONSTANT_ENUMS = {"IdScope": "Scope", "IdMemorySemantics": "MemorySemantics"}
_NON_SEMANTIC_IS_CORE = (1, 6)
# Stands in for the result id until it is known that the instruction is new.
_PLACEHOLDER = Id(1)


class Added(NamedTuple):
    instruction: Instruction
    origin: Origin
    is_in_function: bool


class BuilderCore(BuilderMethods):
    """Whatever it keeps is changed through the helpers in `calls`, so that a failure undoes it."""

    def __init__(self, module: Module, *, check: bool) -> None:
        self._module = module
        self._check = check
        # A buffer that must not be written -> what to do instead.
        self._read_only: Remembered[str] = Remembered(module)
        self._cursor = Cursor(module, strict=check)
        self._splits = Splits(module)
        self._added: list[Added] = []
        self._promised: list[Id] = []
        self._promised_names: dict[int, str] = {}
        self._shared: dict[int, tuple[Instruction, bool]] = {}
        self._unended: dict[Block[Any], None] = {}

    @whole_call
    def new_id(self, name: str | None = None) -> Id:
        """An id to use now and define later with `result_id=`. `name` is for error messages."""
        id = self._module.new_id()
        append(self._module, self._promised, id)
        if name:
            put(self._module, self._promised_names, id, name)
        return id

    @whole_call
    def constant(self, type_id: Id, value: float | Sequence[Any] | Any) -> Id:
        """The constant of a type.

        Args:
            type_id: The type.
            value: A bool or a number, or a sequence for a composite. A matrix is a sequence of
                columns. numpy's scalars and arrays serve too.

        Raises:
            EditError: `value` does not fit the type.
        """
        return build_constant(self, self._module, self._id(type_id, "constant", "the type"), value)

    @whole_call
    def ext(
        self, instruction: int, result_type: Id, /, *operands: Operand, result_id: Id | None = None
    ) -> Id:
        """Call an extended instruction. Its set and its extension are declared once.

        Args:
            instruction: A member of an `Op` in `spvtables.ext`.
            result_type: The type of its result.
            operands: Its operands, in order.
            result_id: An id from `new_id` to define.

        Raises:
            EditError: `instruction` is no such member, or the operands do not fit it.
        """
        table = table_of(instruction) or ""
        ext_set = SETS_BY_MODULE.get(table.removesuffix(".Op"))
        if ext_set is None:
            raise EditOperandError(
                f"expected a member such as glsl_std_450.Op.Sqrt, not {brief(instruction)}"
            )
        set_id = self._import(ext_set, instruction, len(operands))
        return self.OpExtInst(result_type, set_id, instruction, *operands, result_id=result_id)

    def after(self, anchor: Instruction) -> AbstractContextManager[None]:
        """In the `with` block, code goes after `anchor`, or as near to there as is allowed.

        Raises:
            EditError: `anchor` is not an instruction of the module.
        """
        return self._at(self._cursor_at(anchor, after=True))

    def before(self, anchor: Instruction) -> AbstractContextManager[None]:
        """In the `with` block, code goes before `anchor`, or as near to there as is allowed.

        Raises:
            EditError: `anchor` is not an instruction of the module.
        """
        return self._at(self._cursor_at(anchor, after=False))

    def _cursor_at(self, anchor: Instruction, *, after: bool) -> Cursor:
        cursor = Cursor(self._module, strict=self._check)
        return cursor.move(current(self._module, anchor), after=after)

    @contextmanager
    def _at(self, cursor: Cursor) -> Iterator[None]:
        outer = self._cursor
        assign(self._module, self, "_cursor", cursor)
        try:
            yield
            self._leave_cursor()
        finally:
            assign(self._module, self, "_cursor", outer)

    def _leave_cursor(self) -> None:
        for variable in self._cursor.variables:
            raise EditError(
                f"the function of {self._describe(variable.result)} has no block; add an OpLabel"
            )
        self._cursor.flush_lines()

    def _import(self, ext_set: ExtSet, instruction: int | str, operand_count: int) -> Id:
        extensions = list(descriptors_of(ext_set.table)[instruction].extensions)
        if ext_set.tail and self._module._header.version < _NON_SEMANTIC_IS_CORE:
            extensions.append(NON_SEMANTIC_EXTENSION)
        for extension in extensions:
            self.OpExtension(extension)
        if found := existing_import(self._module, ext_set, instruction, operand_count):
            return Id(found)
        return self.OpExtInstImport(import_module(f"spvtables.ext.{ext_set.module}").IMPORT_NAME)

    def _add(self, name: str, operands: tuple[Operand | None, ...]) -> None:
        with self._module._transaction():
            words, context = self._words(name, None, None, operands)
            if not self._existing(words):
                self._place(detached(tuple(words), context))

    def _define(
        self,
        name: str,
        result_type: Id | None,
        result_id: Id | None,
        operands: tuple[Operand | None, ...],
    ) -> Id:
        module, lead = self._module, RESULT_ONLY if result_type is None else TYPE_AND_RESULT
        if result_type is not None:
            self._id(result_type, name, "the result type")
        if result_id is not None and module.definition(self._id(result_id, name, "result_id")):
            raise EditError(f"{self._describe(result_id)} is already defined; take a new_id()")
        with module._transaction():
            stated = _PLACEHOLDER if result_id is None else result_id
            words, context = self._words(name, result_type, stated, operands)
            if result_id is None:
                if existing := self._existing(words):
                    return existing.result
                words[lead] = int(module.new_id())
            instruction = detached(tuple(words), context)
            self._place(instruction)
            if instruction._number in roles.SHARED:
                put(module, self._shared, id(instruction), (instruction, result_id is not None))
            return instruction.result

    def _existing(self, words: list[int]) -> Instruction | None:
        is_shared = words[0] & 0xFFFF in roles.SHARED
        return equal_declaration(self._module, words, self._shared) if is_shared else None

    def _place(self, instruction: Instruction) -> None:
        self._note(instruction, is_in_function=self._cursor.place(instruction))
        if instruction._number == OP.Label and not self._cursor.is_at_end:
            self._splits.notice(instruction)
        if self._check:
            check_placed(self._module, self._cursor, instruction)
            if instruction._number == OP.Store and self._read_only:
                check_writable(self._module, instruction, self._read_only)

    def _note(self, instruction: Instruction, *, is_in_function: bool = True) -> Instruction:
        append(self._module, self._added, Added(instruction, caller(), is_in_function))
        return instruction

    def _words(
        self,
        name: str,
        result_type: Id | None,
        result_id: Id | None,
        operands: tuple[Operand | None, ...],
    ) -> tuple[list[int], Context]:
        opcode = current_numbers("Op")[name]
        _, lead, slots = INSTRUCTIONS[opcode]
        values = list(operands)
        while values and values[-1] is None:
            values.pop()
        try:
            words = [opcode, *writer.lead_words(name, lead, result_type, result_id)]
            resolve = self._module._find_context
            return words, writer.write(
                name,
                slots,
                words,
                values,
                resolve,
                convert=self._operand,
            )
        except EncodeError as error:
            raise EditOperandError(*error.args) from None

    def _operand(self, slot: Slot, value: Any) -> object:
        if slot.role != "id" or isinstance(value, Id):
            return value
        if slot.kind in _CONSTANT_ENUMS and table_of(value) == _CONSTANT_ENUMS[slot.kind]:
            return self.OpConstant(self.OpTypeInt(32, 0), int(value))
        raise Misfit(f"not {brief(value)}; {_instead_of(value)}")

    @property
    def _types(self) -> Types:
        return Lookups.of(self._module).types

    def _type(self, id: Id, name: str, what: str = "the type") -> TypeInfo:
        if (type := self._types[self._id(id, name, what)]) is UNKNOWN:
            raise EditError(
                f"{name}: {what} must be a type such as b.OpTypeFloat(32), not {self._describe(id)}"
            )
        return type

    def _type_of(self, id: Any, name: str, what: str) -> TypeInfo:
        if (type := self._types.of_value(self._id(id, name, what))) is UNKNOWN:
            raise EditError(f"{name}: {what} must be a value, and {self._describe(id)} is none")
        return type

    def _type_name(self, type: TypeInfo) -> str:
        return printable(type_name(type, Lookups.of(self._module).annotations), MAX_QUOTED)

    def _describe(self, id: int) -> str:
        name = self._promised_names.get(id)
        return f"%{id} ({brief(name)})" if name else named(self._module, id)

    def _name(self, id: Id, name: str | None) -> Id:
        if name is not None:
            self.OpName(id, name)
        return id

    @staticmethod
    def _id(value: Any, name: str, what: str) -> Id:
        if not isinstance(value, Id):
            raise EditOperandError(
                f"{name}: {what} must be an Id, not {brief(value)}; {_instead_of(value)}"
            )
        return value


def _instead_of(value: object) -> str:
    if isinstance(value, Instruction):
        return "for an instruction, use its .result"
    if hasattr(type(value), "value") and not isinstance(value, int):
        return "for a carried value, use its .value"
    if isinstance(value, (int, float)):
        return "for a number, use constant()"
    return "use what a call of the Builder returned"
