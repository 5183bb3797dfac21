"""Judges one instruction by the validator's checks that need no view of the whole module."""

from collections.abc import Iterable, Sequence
from typing import Any

from spvtables._analysis.ids.definitions import NOTHING
from spvtables._analysis.lookups import Lookups
from spvtables._analysis.needs.declared import DECLARING, Features
from spvtables._analysis.needs.grammar_needs import needs_of
from spvtables._binary.container.analysis import Analysis
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module
from spvtables._binary.tables.known import MEMORY_MODEL
from spvtables._edit.validity.standard import oldest_release
from spvtables._validate.context import Context
from spvtables._validate.driver import MISSTEPS
from spvtables._validate.options import Options, environment
from spvtables._validate.rules import Broken
from spvtables._validate.selection import selection_for
from spvtables._validate.structure.operand_kinds import check_operand_kinds

_STRICT = Options()


class _Doubt(Exception):
    """Only the whole module can tell."""


class Declared(Analysis):
    """The module's features, and the strictest API that it could be held to."""

    def __init__(self, module: Module) -> None:
        self.features = Features(
            lambda *opcodes: [each.words for each in module.find(*(n for n in opcodes if n >= 0))]
        )
        self.version = module._header.version
        is_kernel = self.features.memory_model == MEMORY_MODEL.OpenCL
        self.env = environment(oldest_release(is_kernel, self.version))

    def follow(self, added: Sequence[Instruction], removed: Sequence[Instruction]) -> bool:
        changed = (*added, *removed)
        return bool(changed) and not any(each._number in DECLARING for each in changed)


class _Wary(Context):
    def require(
        self,
        subject: str,
        capabilities: Iterable[int] = (),
        extensions: Iterable[str] = (),
        version: tuple[int, int] | None = None,
        **details: Any,
    ) -> bool:
        is_core = version is not None and self.version >= version
        if is_core or self.has(*capabilities) or not self.extensions.isdisjoint(extensions):
            return True
        raise _Doubt

    def warn(self, *arguments: Any, **details: Any) -> None:
        raise _Doubt


class _WaryOfStages(_Wary):
    only_in = for_entries = _Wary.warn


def is_fine_alone(module: Module, instruction: Instruction, *, in_any_stage: bool = False) -> bool:
    """Whether it draws no remark, and the module declares all that it needs.

    With `in_any_stage`, it must also set no condition on the entry points that reach it.
    """
    declared, words, anatomy = Declared.of(module), instruction.words, instruction._anatomy
    kind = _WaryOfStages if in_any_stage else _Wary
    v = kind(Lookups.of(module), declared.features, declared.version, declared.env, _STRICT, str)
    if anatomy.problem or any(v.definitions[words[at]] is NOTHING for at in anatomy.ids):
        return False
    used = [("Op", anatomy.opcode), *(each[:2] for each in anatomy.enumerants)]
    try:
        for need in (each for table, value in used for each in needs_of(table, value, False)):
            if need.last_version is None:
                v.require(need.subject, need.capabilities, need.extensions, need.version)
            elif v.version > need.last_version:
                return False
        check_operand_kinds(v, words)
        for check in selection_for(anatomy).checks:
            if check.needs_module and in_any_stage:
                return False
            if not check.needs_module:
                check.function(v, words)
    except (_Doubt, Broken, *MISSTEPS):
        return False
    return True
