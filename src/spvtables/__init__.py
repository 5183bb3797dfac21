"""SPIR-V for Python: read, validate, inspect, compare, edit and build shaders.

>>> import spvtables as spv
>>> module = spv.decode(spv.assemble("%int = OpTypeInt 32 1"))
>>> module[0].opcode is spv.Op.TypeInt, module[0].operands
(True, (32, 1))

Every name is loaded on first use, so importing the package costs almost nothing.
"""

__version__ = "0.3.0"

# Annotated, or jedi takes it for a constant and completes nothing.
TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from spvtables._exports import *  # noqa: F403

# A module, and the public names that it holds. As one string it adds nothing to the time of import.
_HOMES = """
_analysis.control.functions Block Function
_analysis.ids.applied_decorations AppliedDecoration
_analysis.source.files SourceFile source_files
_analysis.source.instruction_lines SourceLocation source_of
_assembler.assembler assemble
_binary.codec decode encode iter_instructions read_header
_binary.header Header
_binary.instruction Instruction
_binary.module Module
_build.builder Builder
_build.expressions.carried Carried
_build.finishing.settling BuildError
_build.refusals EditTypeError
_build.values TypeId Value
_core.descriptors Field
_core.errors AssemblyError DecodeError EditError EditOperandError EncodeError SpirvError
_core.errors UnknownNameError
_core.ids Id
_device.device Device
_device.needs vulkan_needs
_device.profiles ProfileError
_device.results VulkanNeed VulkanNeeds VulkanOption
_diff.behaviour.comparing compare_runs
_diff.behaviour.results RunComparison RunDifference
_diff.diff diff
_diff.fingerprint fingerprint
_diff.results Diff DiffHunk DiffLine
_disassembler.disassembler disassemble
_files.c_array to_c_array
_files.load_save load save
_files.search find_modules
_graphs.call_graph CallGraph
_graphs.control_flow Construct ControlFlow FlowEdge
_graphs.reading call_graph control_flow
_link.errors LinkError
_link.linker link
_reflect.changes layout_changes same_layout
_reflect.host.errors LayoutError
_reflect.host.layout HostLayout
_reflect.interface EntryMode EntryPoint Interface PushConstant Resource SpecConstant Variable
_reflect.pipeline.assembly pipeline
_reflect.pipeline.formats Format
_reflect.pipeline.header pipeline_header
_reflect.pipeline.results Attribute Binding Pipeline PipelineProblem PoolSize PushConstantRange
_reflect.pipeline.results SpecEntry
_reflect.reflection reflect
_reflect.stage_variables StageVariable
_reflect.types Member Type
_reflect.vulkan DescriptorType ShaderStage
_run.addresses buffer_address
_run.counts Counts
_run.findings Finding RunError
_run.images.texture Sampler Texture
_run.results Keyed RunResult
_run.running run
_run.traces Trace TraceLine
_validate.report ValidationError ValidationProblem ValidationReport
_validate.requirements Requirement Requirements requirements
_validate.validate validate
edit edit
enums enums
ext ext
grammar grammar
ops ops
"""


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

    _homes = {}
    _get, _names = _lazy_exports(globals(), _homes)

    def _add_own_names() -> None:
        rows = map(str.split, _HOMES.strip().split("\n"))
        _homes.update({name: f"spvtables.{home}" for home, *names in rows for name in names})

    def _add_enums() -> None:
        _homes.update(_get("enums")._MODULES | _homes)  # A private kind hides none of our names.

    def __getattr__(name: str) -> object:
        if not _homes:
            _add_own_names()
        if name not in _homes:
            _add_enums()
        return sorted(_homes.copy()) if name == "__all__" else _get(name)

    def __dir__() -> list[str]:
        __getattr__("__all__")
        return _names()
