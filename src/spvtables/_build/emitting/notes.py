"""What one call of a Builder leaves for later calls, and for `finish`."""

from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module
from spvtables._build.emitting.remembered import Remembered
from spvtables._build.values import TypeId, Value
from spvtables._core.ids import Id
from spvtables._core.interface_facts import BuiltInFacts


class Notes:
    def __init__(self, module: Module, *, has_version: bool) -> None:
        # Whether the user has stated a version, and else the lowest that a call has asked for.
        self.has_version = has_version
        self.lowest_version = (1, 0)
        # The stage of the entry point that was opened last.
        self.stage: int | None = None
        # The variables made here, which `finish` fits to the stages that use them.
        self.stage_variables: Remembered[BuiltInFacts] = Remembered(module)
        # A buffer that must not be written -> what to do instead.
        self.read_only: Remembered[str] = Remembered(module)
        # An opcode and its operands -> the type that they declare.
        self.types: dict[tuple[int, ...], TypeId] = {}
        # A type and a number -> its constant.
        self.constants: dict[tuple[object, ...], Instruction] = {}
        # (element, length) -> the array type
        self.arrays: dict[tuple[Id, Id | None], Id] = {}
        # (layout, whether matrices are row-major) -> the user's type -> its copy with that layout
        self.laid_out: dict[tuple[str, bool], Remembered[int]] = {}
        # Such a copy -> the user's type.
        self.plain_types: Remembered[int] = Remembered(module)
        # The options of `validate` that the layouts in use call for.
        self.layout_options: frozenset[str] = frozenset()
        # The merge blocks that control never reaches.
        self.unreached: Remembered[None] = Remembered(module)
        # Loads that stood for their place, as `tile[y]` does in `tile[y][x]`. Unused ones go.
        self.places: list[Value] = []
        # What the last `finish` declared, by `id()`. The next one decides anew.
        self.declared: dict[int, Instruction] = {}
