"""The default values of a module's constants, as far as array lengths and workgroups need."""

import operator
from collections.abc import Callable
from typing import Any

from spvtables._binary.context import number_type
from spvtables._binary.instruction import Instruction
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


class Constants:
    """`scalars` holds values and `composites` the ids of parts; an id in neither is unknown."""

    def __init__(self, module: Module) -> None:
        self._module = module
        self.scalars: dict[int, Any] = {}
        self.composites: dict[int, tuple[int, ...]] = {}
        composite = (Op.ConstantComposite, Op.SpecConstantComposite)
        others = (Op.Constant, Op.SpecConstant, Op.SpecConstantOp, Op.ConstantNull)
        # A constant follows those that it uses, so one pass is enough.
        for each in module.find(*_TRUTHS, *composite, *others):
            if each.problem:
                continue
            if each.opcode in composite:
                self.composites[each.result] = each.operands
            elif (value := self._scalar(each)) is not None:
                self.scalars[each.result] = value

    def integer(self, id: int) -> int | None:
        value = self.scalars.get(id)
        return value if isinstance(value, int) and value.bit_length() <= _WIDEST else None

    def _scalar(self, instruction: Instruction) -> Any:
        if instruction.opcode in _TRUTHS:
            return _TRUTHS[Op(instruction.opcode)]
        if instruction.opcode == Op.ConstantNull:
            return 0 if self._integer_type(instruction.type) else None
        if instruction.opcode != Op.SpecConstantOp:
            return instruction.operands[0]
        operation, *operands = instruction.operands
        try:
            if operation == Op.CompositeExtract:
                part, *indices = operands
                for index in indices:
                    part = self.composites[part][index]
                return self.scalars[part]
            signed = operation in _SIGNED
            values = [self._read(id, signed) for id in operands]
            result = (_SIGNED if signed else _UNSIGNED)[operation](*values)
        except (LookupError, ZeroDivisionError, ValueError):
            return None
        declared = self._integer_type(instruction.type)
        return _wrapped(result, declared[1], declared[0] == "int") if declared else bool(result)

    def _read(self, id: int, signed: bool) -> int:
        value = self.scalars[id]
        if isinstance(value, bool):
            return value
        declared = self._integer_type(self._module.type_of(id) or 0)
        if not (declared and isinstance(value, int)):
            raise LookupError
        return _wrapped(value, declared[1], signed)

    def _integer_type(self, id: int) -> NumberType | None:
        definition = self._module.definition(id)
        declared = number_type(definition.words) if definition else None
        return (
            declared if declared and declared[0] != "float" and 0 < declared[1] <= _WIDEST else None
        )


def _wrapped(value: int, width: int, signed: bool) -> int:
    bits = value & (1 << width) - 1
    return bits - (bits >> width - 1 << width) if signed else bits
