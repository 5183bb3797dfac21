"""What the grammar says of an instruction, an enumerant and an operand."""

from dataclasses import dataclass
from typing import Any

from spvtables._core.pickling import public, public_in_grammar


@public_in_grammar
@dataclass(frozen=True, slots=True)
class OperandInfo:
    """An operand in the grammar. `quantifier` is "", "?" (optional) or "*" (repeated)."""

    kind: str
    quantifier: str = ""
    name: str = ""


@dataclass(frozen=True, kw_only=True, repr=False)
class _Described:
    aliases: tuple[str, ...] = ()
    capabilities: tuple[str, ...] = ()
    extensions: tuple[str, ...] = ()
    version: tuple[int, int] | None = (1, 0)
    last_version: tuple[int, int] | None = None
    provisional: bool = False


@public_in_grammar
@dataclass(frozen=True)
class InstructionInfo(_Described):
    """A core instruction. `operands` is the grammar's list, result type and result included.

    Any one of `capabilities` enables it. `version` is the first that has it without an extension,
    or None.
    """

    name: str
    opcode: int
    category: str
    operands: tuple[OperandInfo, ...] = ()

    @property
    def has_type(self) -> bool:
        """Whether the instruction has a result type."""
        return any(operand.kind == "IdResultType" for operand in self.operands)

    @property
    def has_result(self) -> bool:
        """Whether the instruction defines an id."""
        return any(operand.kind == "IdResult" for operand in self.operands)


@public_in_grammar
@dataclass(frozen=True)
class ExtInstructionInfo(_Described):
    """An extended instruction. `set` is its import name, less any version that may vary."""

    name: str
    opcode: int
    set: str
    operands: tuple[OperandInfo, ...] = ()


@public_in_grammar
@dataclass(frozen=True)
class EnumerantInfo(_Described):
    """A value or a mask bit of the operand kind `kind`, with the `parameters` that follow it."""

    name: str
    value: int
    kind: str
    parameters: tuple[OperandInfo, ...] = ()


Descriptor = InstructionInfo | ExtInstructionInfo | EnumerantInfo


@public
@dataclass(frozen=True, slots=True)
class Field:
    """An operand of an actual instruction. `span` gives its indices in `Instruction.words`.

    `kind` is empty for a word that is not understood.
    """

    kind: str
    name: str
    value: Any
    span: range
