"""The default values of a module's constants, as far as array lengths and workgroups need."""

import itertools
import operator
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from spvtables._binary.context import number_type
from spvtables._binary.module import Module
from spvtables._binary.numbers import NumberType
from spvtables.enums import Op


def _truncating_division(left: int, right: int) -> int:
    return abs(left) // abs(right) * (-1 if (left < 0) != (right < 0) else 1)


# Operations that read their operands as unsigned, and those that read them as signed.
_UNSIGNED: dict[int, Callable[..., int]] = {
    Op.UConvert: int,
    Op.IAdd: operator.add,
    Op.ISub: operator.sub,
    Op.IMul: operator.mul,
    Op.UDiv: operator.floordiv,
    Op.UMod: operator.mod,
    Op.Not: operator.invert,
    Op.BitwiseAnd: operator.and_,
    Op.BitwiseOr: operator.or_,
    Op.BitwiseXor: operator.xor,
    Op.ShiftLeftLogical: lambda value, by: value << min(by, 64),
    Op.ShiftRightLogical: operator.rshift,
    Op.IEqual: operator.eq,
    Op.INotEqual: operator.ne,
    Op.ULessThan: operator.lt,
    Op.ULessThanEqual: operator.le,
    Op.UGreaterThan: operator.gt,
    Op.UGreaterThanEqual: operator.ge,
    Op.LogicalNot: operator.not_,
    Op.LogicalAnd: operator.and_,
    Op.LogicalOr: operator.or_,
    Op.LogicalEqual: operator.eq,
    Op.LogicalNotEqual: operator.ne,
    Op.Select: lambda condition, yes, no: yes if condition else no,
}
_SIGNED: dict[int, Callable[..., int]] = {
    Op.SConvert: int,
    Op.SNegate: operator.neg,
    Op.SDiv: _truncating_division,
    Op.SRem: lambda left, right: left - right * _truncating_division(left, right),
    Op.SMod: operator.mod,
    Op.ShiftRightArithmetic: operator.rshift,
    Op.SLessThan: operator.lt,
    Op.SLessThanEqual: operator.le,
    Op.SGreaterThan: operator.gt,
    Op.SGreaterThanEqual: operator.ge,
}
_TRUTHS = {
    Op.ConstantTrue: True,
    Op.SpecConstantTrue: True,
    Op.ConstantFalse: False,
    Op.SpecConstantFalse: False,
}
_WIDEST = 64
_MOST_COMPONENTS = 16


class Constants:
    """`scalars` holds values and `composites` the ids of parts; an id in neither is unknown."""

    def __init__(self, module: Module) -> None:
        self._module = module
        self.scalars: dict[int, Any] = {}
        self.composites: dict[int, tuple[int, ...]] = {}
        composite = (Op.ConstantComposite, Op.SpecConstantComposite)
        others = (Op.Constant, Op.SpecConstant, Op.SpecConstantOp, Op.ConstantNull)
        # Computed components have no id, so they get negative ones.
        self._spare_ids = itertools.count(-1, -1)
        self._types: dict[int, int] = {}
        # A constant follows those that it uses, so one pass is enough.
        for each in module.find(*_TRUTHS, *composite, *others):
            if each.problem:
                continue
            self._types[each.result] = each.type
            if each.opcode in composite:
                self.composites[each.result] = each.operands
            elif each.opcode in _TRUTHS:
                self.scalars[each.result] = _TRUTHS[Op(each.opcode)]
            elif each.opcode == Op.SpecConstantOp:
                with suppress(LookupError, ZeroDivisionError, ValueError):
                    self._evaluate(each.result, each.type, *each.operands)
            elif each.operands or self._integer_type(each.type):
                self.scalars[each.result] = each.operands[0] if each.operands else 0

    def integer(self, id: int) -> int | None:
        value = self.scalars.get(id)
        return value if isinstance(value, int) and value.bit_length() <= _WIDEST else None

    def _evaluate(self, id: int, type_id: int, operation: int, *operands: int) -> None:
        vector = self._module.definition(type_id)
        if operation == Op.CompositeExtract:
            part, *indices = operands
            for index in indices:
                part = self.composites[part][index]
            if part in self.composites:
                self.composites[id] = self.composites[part]
            else:
                self.scalars[id] = self.scalars[part]
        elif id < 0 or not (vector and vector.opcode == Op.TypeVector):
            signed = operation in _SIGNED
            values = [self._read(each, signed) for each in operands]
            result = (_SIGNED if signed else _UNSIGNED)[operation](*values)
            declared = self._integer_type(type_id)
            self.scalars[id] = (
                _wrapped(result, declared[1], declared[0] == "int") if declared else bool(result)
            )
        elif operation == Op.VectorShuffle:
            both = self._components(operands[0]) + self._components(operands[1])
            self.composites[id] = tuple(both[index] for index in operands[2:])
        elif operation == Op.CompositeInsert:
            new, old, index = operands
            parts = self._components(old)
            self.composites[id] = (*parts[:index], new, *parts[index + 1 :])
        else:
            parts = ()
            for column in zip(*map(self._components, operands), strict=True):
                parts += (next(self._spare_ids),)
                self._types[parts[-1]] = vector.operands[0]
                self._evaluate(parts[-1], vector.operands[0], operation, *column)
            self.composites[id] = parts

    def _components(self, id: int) -> tuple[int, ...]:
        parts = self.composites[id]
        if len(parts) > _MOST_COMPONENTS or not all(each in self.scalars for each in parts):
            raise LookupError
        return parts

    def _read(self, id: int, signed: bool) -> int:
        value = self.scalars[id]
        if isinstance(value, bool):
            return value
        declared = self._integer_type(self._types[id])
        if not (declared and isinstance(value, int)):
            raise LookupError
        return _wrapped(value, declared[1], signed)

    def _integer_type(self, id: int) -> NumberType | None:
        definition = self._module.definition(id)
        declared = number_type(definition.words) if definition else None
        is_integer = declared and declared[0] != "float" and 0 < declared[1] <= _WIDEST
        return declared if is_integer else None


def _wrapped(value: int, width: int, signed: bool) -> int:
    bits = value & (1 << width) - 1
    return bits - (bits >> width - 1 << width) if signed else bits
