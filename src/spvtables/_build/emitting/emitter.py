"""Turns one call into one instruction. All the parts of a Builder write through one of these."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from typing import Any

from spvtables._analysis.ids.definitions import NOTHING
from spvtables._analysis.ids.mentions import named
from spvtables._analysis.lookups import Lookups
from spvtables._analysis.source.python_origins import Origin
from spvtables._analysis.types.table import UNKNOWN, TypeInfo, Types
from spvtables._binary.instruction import Instruction, detached
from spvtables._binary.module import Module
from spvtables._binary.operands import writer
from spvtables._binary.operands.context import Context
from spvtables._binary.operands.typed_operands import table_of
from spvtables._binary.operands.walker import Misfit
from spvtables._binary.tables.descriptions import descriptors_of
from spvtables._binary.tables.known import OP
from spvtables._binary.tables.sets import NON_SEMANTIC_EXTENSION, SETS_BY_MODULE
from spvtables._build.emitting.checking import check_placed, name_of_type
from spvtables._build.emitting.cursor import ORDINARY, Cursor
from spvtables._build.emitting.lifetimes import check_present, check_reach, instead_of, is_global
from spvtables._build.emitting.notes import Notes
from spvtables._build.emitting.origins import caller
from spvtables._build.emitting.sharing import equal_declaration, existing_import
from spvtables._build.emitting.splits import Splits
from spvtables._build.emitting.undoing import Block, append, assign, put
from spvtables._build.values import Expression, Language, Reference, TypeId, Value
from spvtables._core.errors import EditError, EditOperandError, EncodeError, brief
from spvtables._core.ids import FromId, Id
from spvtables._core.slot import Slot
from spvtables._edit.anchors import current
from spvtables._generated import roles
from spvtables._generated.builder_methods import BuilderMethods, Operand
from spvtables._generated.instructions import INSTRUCTIONS

Operands = Sequence["Operand | None"]

_CONSTANT_ENUMS = {"IdScope": "Scope", "IdMemorySemantics": "MemorySemantics"}
_NON_SEMANTIC_IS_CORE = (1, 6)
# Stands in for the result id until it is known that the instruction is new.
_PLACEHOLDER = Id(1)
_COMPUTING = ("Arithmetic", "Bit", "Composite", "Conversion", "Relational_and_Logical")
_READING = OP("Load AccessChain ArrayLength Variable")


Added = tuple[Instruction, Origin]


class Emitter(BuilderMethods):
    """Whatever it keeps is changed through the helpers in `undoing`, so that a failure undoes it."""

    language: Language

    def __init__(self, module: Module, *, check: bool, has_version: bool) -> None:
        self.module = module
        self.check = check
        self.notes = Notes(module, has_version=has_version)
        self.cursor = Cursor(module, strict=check)
        self.splits = Splits(module)
        # What was added in functions, and what outside them.
        self.code: list[Added] = []
        self.declarations: list[Added] = []
        # Ids that had no definition when they were promised or used.
        self.promised: list[Id] = []
        self.promised_names: dict[int, str] = {}
        self.unended: dict[Block[Any], None] = {}
        # Of the call that is under way, if `whole_call` has noted it.
        self.origin: Origin | None = None
        # While this stays the same, memory does too.
        self.effects = 0
        self._imports: dict[tuple[object, ...], Instruction] = {}
        self._shared: dict[int, tuple[Instruction, bool]] = {}

    # From a call to an instruction

    def _add(self, opcode: int, operands: Operands) -> None:
        self._emit(opcode, None, None, operands)

    def _define(self, opcode: int, type: Id | None, result_id: Id | None, operands: Operands) -> Id:
        return self._emit(opcode, type, result_id, operands).result

    def _declare(
        self, opcode: int, type: Id | None, result_id: Id | None, operands: Operands
    ) -> TypeId:
        return self._type_for(self._emit(opcode, None, result_id, operands))

    def _compute(
        self, opcode: int, type: Id | None, result_id: Id | None, operands: Operands
    ) -> Value:
        return self.value_for(self._emit(opcode, type, result_id, operands))

    def op(self, opcode: int, type: TypeInfo, *operands: Operand) -> Value:
        """For a caller that has opened a transaction."""
        return self.value_for(self._write(opcode, Id(type.id), None, operands))

    def ext(
        self, instruction: int, type: Id, *operands: Operand, result_id: Id | None = None
    ) -> Value:
        key = instruction.__class__, instruction, len(operands)
        known = self._imports.get(key) if isinstance(instruction, int) else None
        if known is None or not self.module._items.holds(known):
            known = self._imports[key] = self._import(instruction, len(operands))
        return self._compute(OP.ExtInst, type, result_id, (known.result, instruction, *operands))

    def _import(self, instruction: int, operand_count: int) -> Instruction:
        ext_set = SETS_BY_MODULE.get((table_of(instruction) or "").removesuffix(".Op"))
        if ext_set is None:
            raise EditOperandError(
                f"expected a member such as glsl_std_450.Op.Sqrt, not {brief(instruction)}"
            )
        extensions = list(descriptors_of(ext_set.table)[instruction].extensions)
        if ext_set.tail and self.module._header.version < _NON_SEMANTIC_IS_CORE:
            extensions.append(NON_SEMANTIC_EXTENSION)
        for extension in extensions:
            self.OpExtension(extension)
        set_id = existing_import(self.module, ext_set, instruction, operand_count)
        if set_id is None:
            home = import_module(f"spvtables.ext.{ext_set.module}")
            set_id = self.OpExtInstImport(home.IMPORT_NAME)
        imported = self.module.definition(set_id)
        assert imported is not None
        return imported

    def _emit(
        self, opcode: int, type: Id | None, result_id: Id | None, operands: Operands
    ) -> Instruction:
        module, name = self.module, INSTRUCTIONS[opcode][0]
        with module._transaction():
            if type is not None:
                type = self.id(type, name, "the result type")
            if result_id is not None:
                result_id = self.id(result_id, name, "result_id")
                if module.definition(result_id):
                    raise EditError(
                        f"{self.describe(result_id)} is already defined; take a new_id()"
                    )
            return self._write(opcode, type, result_id, operands)

    def _write(
        self, opcode: int, type: Id | None, result_id: Id | None, operands: Operands
    ) -> Instruction:
        module, lead = self.module, INSTRUCTIONS[opcode][1]
        is_fresh = lead and result_id is None
        words, context = self._words(
            opcode, type, _PLACEHOLDER if is_fresh else result_id, operands
        )
        is_shared = opcode in roles.SHARED
        may_exist = is_shared and result_id is None
        if may_exist and (existing := equal_declaration(module, words, self._shared)):
            self.notes.declared.pop(id(existing), None)
            return existing
        if is_fresh:
            words[lead] = int(module.new_id())
        instruction = detached(tuple(words), context)
        self._place(instruction)
        if is_shared:
            put(module, self._shared, id(instruction), (instruction, not is_fresh))
        return instruction

    def _words(
        self, opcode: int, type: Id | None, result_id: Id | None, operands: Operands
    ) -> tuple[list[int], Context]:
        name, lead, slots = INSTRUCTIONS[opcode]
        # A phi takes what a branch has left behind, and a name or a decoration anything.
        is_here = opcode != OP.Phi and opcode not in roles.SECTIONS
        values = [
            self.handle_id(each, is_here) if isinstance(each, (Expression, Id)) else each
            for each in operands
        ]
        while values and values[-1] is None:
            values.pop()
        try:
            words = [opcode, *writer.lead_words(name, lead, type, result_id)]
            resolve = self.module._find_context
            return words, writer.write(name, slots, words, values, resolve, convert=self._operand)
        except EncodeError as error:
            raise EditOperandError(*error.args) from None

    def _operand(self, slot: Slot, value: Any) -> object:
        if isinstance(value, Id) or (slot.role != "id" and not isinstance(value, FromId)):
            return value
        if slot.kind in _CONSTANT_ENUMS and table_of(value) == _CONSTANT_ENUMS[slot.kind]:
            return self.OpConstant(self.OpTypeInt(32, 0), int(value)).id
        raise Misfit(f"not {brief(value)}; {instead_of(value)}")

    def _place(self, instruction: Instruction) -> None:
        is_in_function = self.cursor.place(instruction)
        self.note(instruction, is_in_function=is_in_function)
        opcode = instruction._number
        if is_in_function and not (only_computes(opcode) or self._is_a_pure_call(instruction)):
            self.effects += 1
        if opcode == OP.Label and not self.cursor.is_at_end:
            self.splits.notice(instruction)
        if self.check:
            check_placed(self.module, self.cursor, instruction, self.notes)

    def _is_a_pure_call(self, instruction: Instruction) -> bool:
        if instruction._number != OP.ExtInst:
            return False
        return not any(self.types.of_value(id).is_pointer for id in instruction.words[5:])

    def note(self, instruction: Instruction, *, is_in_function: bool = True) -> Instruction:
        append(
            self.module,
            self.code if is_in_function else self.declarations,
            (instruction, self.origin or caller()),
        )
        return instruction

    def replace(self, old: Instruction, new: Instruction) -> None:
        self.note(self.module.replace(old, new))

    def name(self, id: Reference, name: str | None) -> None:
        if name is not None:
            self.OpName(id, name)

    # Places

    def cursor_at(self, anchor: Instruction, *, after: bool) -> Cursor:
        cursor = Cursor(self.module, strict=self.check)
        return cursor.move(current(self.module, anchor), after=after)

    @contextmanager
    def at(self, cursor: Cursor) -> Iterator[None]:
        outer = self.cursor
        self.go_to(cursor)
        try:
            yield
            self.leave_cursor()
        finally:
            self.go_to(outer)

    def go_to(self, cursor: Cursor) -> None:
        assign(self.module, self, "cursor", cursor)
        self.effects += 1

    def leave_cursor(self) -> None:
        for variable in self.cursor.variables:
            raise EditError(
                f"the function of {self.describe(variable.result)} has no block; add an OpLabel"
            )
        self.cursor.flush_lines()

    # From what the user gives to ids, values and types

    def id(self, given: object, name: str, what: str) -> Id:
        if not isinstance(given, (Expression, Id)):
            raise EditOperandError(
                f"{name}: {what} must be an Id or a Value, not {brief(given)}; {instead_of(given)}"
            )
        return self.handle_id(given, True)

    def value(self, given: object, name: str = "value", what: str = "it") -> Value:
        """A value that may be used here. It does not count as used yet."""
        if isinstance(given, Expression):
            return self._checked(given, True)
        id = self.id(given, name, what)
        definition = self.module.definition(id)
        is_value = definition and definition._number != OP.Function
        if not (definition and is_value) or self.types.of_value(id) is UNKNOWN:
            raise EditError(f"{name}: {what} must be a value, and {self.describe(id)} is none")
        return self.value_for(definition)

    def type(self, given: object, name: str, what: str = "the type") -> TypeInfo:
        id = self.id(given, name, what)
        if (type := self.types[id]) is UNKNOWN:
            raise EditError(f"{name}: {what} must be a type such as b.f32, not {self.describe(id)}")
        return type

    def public_type(self, id: int) -> TypeId:
        if (definition := self.module.definition(id)) is None:
            raise EditError(f"the type {self.describe(id)} is not defined")
        return self._type_for(definition)

    @property
    def types(self) -> Types:
        return Lookups.of(self.module).types

    def type_name(self, type: TypeInfo) -> str:
        return name_of_type(self.module, type)

    def a(self, type: TypeInfo) -> str:
        """Its name with an article, for a message."""
        name = self.type_name(type)
        return f"an {name}" if name[0] in "aeioAEIO" else f"a {name}"

    def describe(self, id: int) -> str:
        name = self.promised_names.get(id)
        return f"%{id} ({brief(name)})" if name else named(self.module, id)

    def handle_id(self, handle: Expression | Id, is_here: bool) -> Id:
        if isinstance(handle, Expression):
            value = self._checked(handle, is_here)
            object.__setattr__(value, "_is_used", True)
            return value._id
        if not isinstance(handle, TypeId):
            if self.types.definitions[handle] is NOTHING:
                append(self.module, self.promised, handle)
            return handle
        if not self.module._items.holds(handle._instruction):
            if handle._language.builder._emitter.module is not self.module:
                raise EditError(f"{handle!r} belongs to another Builder; make the type in this one")
            check_present(self.module, handle, handle)
        return Id(handle)

    def _checked(self, expression: Expression, is_here: bool) -> Value:
        if expression._language is not self.language:
            raise EditError(
                f"{expression!r} belongs to another Builder; make it in this one, "
                "or pass its .id if both add to one module"
            )
        value = expression._now()
        if not self.module._items.holds(value._instruction):
            check_present(self.module, value, value._id)
        if is_here and value._scope is not self.cursor.scope and not value._is_global:
            check_reach(self.module, self.cursor, value)
        return value

    def value_for(self, definition: Instruction) -> Value:
        # A variable moves to the start of its function.
        opcode, cursor = definition._number, self.cursor
        scope = cursor.outermost if opcode in roles.VARIABLES else cursor.scope
        is_everywhere = opcode not in ORDINARY and is_global(definition)
        info = self.types[definition.type]
        return Value(self.language, definition, info, self.module._items, scope, is_everywhere)

    def _type_for(self, definition: Instruction) -> TypeId:
        type = TypeId(definition.result)
        type._language, type._instruction = self.language, definition
        type._items = self.module._items
        return type


@cache
def only_computes(opcode: int) -> bool:
    return opcode in _READING or descriptors_of("Op")[opcode].category in _COMPUTING
