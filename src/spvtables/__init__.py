"""SPIR-V for Python: enums, a lossless codec, an assembler and a disassembler.

>>> import spvtables as spv
>>> module = spv.decode(spv.assemble("%int = OpTypeInt 32 1"))
>>> module[0].opcode is spv.Op.TypeInt, module[0].operands
(True, (32, 1))

Every name is loaded on first use, so importing the package costs almost nothing.
"""

__version__ = "0.1.0"

# Annotated, or jedi takes it for a constant and completes nothing.
TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from spvtables import edit as edit
    from spvtables import enums as enums
    from spvtables import ext as ext
    from spvtables import grammar as grammar
    from spvtables import ops as ops
    from spvtables._analysis.applied import AppliedDecoration as AppliedDecoration
    from spvtables._analysis.functions import Block as Block
    from spvtables._analysis.functions import Function as Function
    from spvtables._analysis.places import SourceLocation as SourceLocation
    from spvtables._analysis.places import source_of as source_of
    from spvtables._analysis.requirements import Requirement as Requirement
    from spvtables._analysis.requirements import Requirements as Requirements
    from spvtables._analysis.requirements import requirements as requirements
    from spvtables._analysis.source_files import SourceFile as SourceFile
    from spvtables._analysis.source_files import source_files as source_files
    from spvtables._assembler.assembler import assemble as assemble
    from spvtables._binary.codec import decode as decode
    from spvtables._binary.codec import encode as encode
    from spvtables._binary.codec import iter_instructions as iter_instructions
    from spvtables._binary.codec import read_header as read_header
    from spvtables._binary.header import Header as Header
    from spvtables._binary.instruction import Instruction as Instruction
    from spvtables._binary.module import Module as Module
    from spvtables._build.builder import Builder as Builder
    from spvtables._build.builder import BuildError as BuildError
    from spvtables._build.constructs import Carried as Carried
    from spvtables._core.descriptors import Field as Field
    from spvtables._core.errors import AssemblyError as AssemblyError
    from spvtables._core.errors import DecodeError as DecodeError
    from spvtables._core.errors import EditError as EditError
    from spvtables._core.errors import EditOperandError as EditOperandError
    from spvtables._core.errors import EncodeError as EncodeError
    from spvtables._core.errors import SpirvError as SpirvError
    from spvtables._core.errors import UnknownNameError as UnknownNameError
    from spvtables._core.ids import Id as Id
    from spvtables._diff.diff import diff as diff
    from spvtables._diff.results import Diff as Diff
    from spvtables._diff.results import DiffHunk as DiffHunk
    from spvtables._diff.results import DiffLine as DiffLine
    from spvtables._disassembler.disassembler import disassemble as disassemble
    from spvtables._files.c_array import to_c_array as to_c_array
    from spvtables._files.load_save import load as load
    from spvtables._files.load_save import save as save
    from spvtables._files.search import find_modules as find_modules
    from spvtables._graphs.call_graph import CallGraph as CallGraph
    from spvtables._graphs.control_flow import Construct as Construct
    from spvtables._graphs.control_flow import ControlFlow as ControlFlow
    from spvtables._graphs.control_flow import FlowEdge as FlowEdge
    from spvtables._graphs.reading import call_graph as call_graph
    from spvtables._graphs.reading import control_flow as control_flow
    from spvtables._reflect.changes import layout_changes as layout_changes
    from spvtables._reflect.changes import same_layout as same_layout
    from spvtables._reflect.host.errors import LayoutError as LayoutError
    from spvtables._reflect.host.layout import HostLayout as HostLayout
    from spvtables._reflect.interface import EntryMode as EntryMode
    from spvtables._reflect.interface import EntryPoint as EntryPoint
    from spvtables._reflect.interface import Interface as Interface
    from spvtables._reflect.interface import PushConstant as PushConstant
    from spvtables._reflect.interface import Resource as Resource
    from spvtables._reflect.interface import SpecConstant as SpecConstant
    from spvtables._reflect.interface import Variable as Variable
    from spvtables._reflect.pipeline.assembly import pipeline as pipeline
    from spvtables._reflect.pipeline.formats import Format as Format
    from spvtables._reflect.pipeline.results import Attribute as Attribute
    from spvtables._reflect.pipeline.results import Binding as Binding
    from spvtables._reflect.pipeline.results import Pipeline as Pipeline
    from spvtables._reflect.pipeline.results import PipelineProblem as PipelineProblem
    from spvtables._reflect.pipeline.results import PoolSize as PoolSize
    from spvtables._reflect.pipeline.results import PushConstantRange as PushConstantRange
    from spvtables._reflect.pipeline.results import SpecEntry as SpecEntry
    from spvtables._reflect.reflection import reflect as reflect
    from spvtables._reflect.stage_variables import StageVariable as StageVariable
    from spvtables._reflect.types import Member as Member
    from spvtables._reflect.types import Type as Type
    from spvtables._reflect.vulkan import DescriptorType as DescriptorType
    from spvtables._reflect.vulkan import ShaderStage as ShaderStage
    from spvtables._validate.report import ValidationError as ValidationError
    from spvtables._validate.report import ValidationProblem as ValidationProblem
    from spvtables._validate.report import ValidationReport as ValidationReport
    from spvtables._validate.validate import validate as validate
    from spvtables.enums import *  # noqa: F403

_HOMES = {
    "edit": "edit",
    "enums": "enums",
    "ext": "ext",
    "grammar": "grammar",
    "ops": "ops",
    "_analysis.applied": "AppliedDecoration",
    "_files.c_array": "to_c_array",
    "_binary.codec": "decode encode iter_instructions read_header",
    "_files.load_save": "load save",
    "_analysis.functions": "Block Function",
    "_binary.header": "Header",
    "_binary.instruction": "Instruction",
    "_binary.module": "Module",
    "_files.search": "find_modules",
    "_core.descriptors": "Field",
    "_core.errors": (
        "AssemblyError DecodeError EditError EditOperandError EncodeError SpirvError "
        "UnknownNameError"
    ),
    "_core.ids": "Id",
    "_build.builder": "BuildError Builder",
    "_build.constructs": "Carried",
    "_diff.diff": "diff",
    "_diff.results": "Diff DiffHunk DiffLine",
    "_reflect.changes": "layout_changes same_layout",
    "_reflect.host.errors": "LayoutError",
    "_reflect.host.layout": "HostLayout",
    "_reflect.interface": (
        "EntryMode EntryPoint Interface PushConstant Resource SpecConstant Variable"
    ),
    "_reflect.pipeline.assembly": "pipeline",
    "_reflect.pipeline.formats": "Format",
    "_reflect.pipeline.results": (
        "Attribute Binding Pipeline PipelineProblem PoolSize PushConstantRange SpecEntry"
    ),
    "_reflect.stage_variables": "StageVariable",
    "_reflect.vulkan": "DescriptorType ShaderStage",
    "_reflect.reflection": "reflect",
    "_analysis.requirements": "Requirement Requirements requirements",
    "_reflect.types": "Member Type",
    "_analysis.places": "SourceLocation source_of",
    "_analysis.source_files": "SourceFile source_files",
    "_graphs.call_graph": "CallGraph",
    "_graphs.control_flow": "Construct ControlFlow FlowEdge",
    "_graphs.reading": "call_graph control_flow",
    "_validate.report": "ValidationError ValidationProblem ValidationReport",
    "_validate.validate": "validate",
    "_assembler.assembler": "assemble",
    "_disassembler.disassembler": "disassemble",
}


def _lazy_exports(
    namespace: dict[str, object], homes: dict[str, str]
) -> "tuple[Callable[[str], object], Callable[[], list[str]]]":
    """A `__getattr__` and `__dir__` that import each name from its home on first use."""

    def get(name: str) -> object:
        if name not in homes:
            raise AttributeError(f"module {namespace['__name__']!r} has no attribute {name!r}")
        module = __import__(homes[name], fromlist=["__name__"])
        is_submodule = homes[name] == f"{namespace['__name__']}.{name}"
        value = namespace[name] = module if is_submodule else getattr(module, name)
        return value

    def names() -> list[str]:
        # A copy, since another thread may be importing a name into the namespace.
        return sorted({*homes.copy(), *(name for name in namespace.copy() if name[:2] == "__")})

    return get, names


# Hidden from type checkers, which would otherwise accept any misspelt name.
if not TYPE_CHECKING:
    import sys as _sys

    class _FormerPaths:
        """The last finder that an import asks: it knows the modules that old pickles name."""

        @staticmethod
        def find_spec(name: str, *details: object) -> object:
            if not name.startswith(("spvtables._binary.", "spvtables._program")):
                return None
            return __import__("spvtables._former_paths", fromlist=["spec_for"]).spec_for(name)

    _sys.meta_path.append(_FormerPaths)

    _homes = {name: f"{__name__}.{home}" for home in _HOMES for name in _HOMES[home].split()}
    _get, _names = _lazy_exports(globals(), _homes)

    def _add_enums() -> None:
        _homes.update(_get("enums")._MODULES | _homes)  # A private kind hides none of our names.

    def __getattr__(name: str) -> object:
        if name not in _homes:
            _add_enums()
        return sorted(_homes.copy()) if name == "__all__" else _get(name)

    def __dir__() -> list[str]:
        _add_enums()
        return _names()
