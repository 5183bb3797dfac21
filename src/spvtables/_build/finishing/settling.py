"""Chooses the version, declares what the module needs, and validates it."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from spvtables._analysis.source.python_origins import PythonOrigins, python_line_of
from spvtables._assembler.targets import TARGET_ENVIRONMENTS, target_version
from spvtables._binary.module import Module
from spvtables._binary.tables.descriptions import descriptors_of
from spvtables._binary.tables.known import CAPABILITY, DECORATION, OP, STAGE
from spvtables._build.emitting.cursor import GLSL_FUNCTIONS
from spvtables._build.emitting.emitter import Emitter
from spvtables._build.emitting.undoing import assign
from spvtables._build.finishing.memory_model import share_workgroup_memory
from spvtables._build.finishing.stages import fit_to_stages
from spvtables._build.finishing.versions import change_version, state_version
from spvtables._core.errors import EditError
from spvtables._core.pickling import public
from spvtables._edit.declaring import declare_missing
from spvtables._edit.safety import make
from spvtables._edit.sections import add_instruction
from spvtables._edit.validity.standard import Version, oldest_release, standard_of
from spvtables._generated.environments import EXTENSIONS_SINCE
from spvtables._generated.release import VERSION
from spvtables._validate.report import ValidationError, ValidationProblem
from spvtables._validate.validate import validate

_DECLARATIONS = (OP.Capability, OP.Extension, OP.MemoryModel)
_NEWEST_VULKAN = max(name for name in TARGET_ENVIRONMENTS if name.startswith("vulkan"))


@public
class BuildError(ValidationError, EditError):
    """`Builder.finish` found the module invalid.

    `problems` is as in `ValidationError`. `lines` holds, for each, the place in your program that
    made its instruction, such as "shader.py:12", or None.
    """

    def __init__(self, problems: list[ValidationProblem], lines: list[str | None]) -> None:
        super().__init__(problems)
        self.args, self.lines = (problems, lines), lines

    def __str__(self) -> str:
        pairs = zip(self.problems, self.lines, strict=True)
        return "\n".join(f"{line}: {problem}" if line else str(problem) for problem, line in pairs)


@dataclass
class Settling:
    """`original` is the module as the Builder found it. The rest are the arguments of `finish`."""

    emitter: Emitter
    original: Module
    declare: bool | None
    validate: bool
    target_env: str | None
    options: dict[str, Any]

    def run(self) -> None:
        origins = PythonOrigins.of(self.emitter.module)
        versions, failures = self._versions(), []
        for version in versions if self.validate or len(versions) > 1 else ():
            try:
                with self.emitter.module._transaction():
                    self._complete(version, origins)
                    self._validate()
                return
            except EditError as failure:
                failures.append((version, failure))
        # No version serves, so the fault lies elsewhere. Take the one that has least to say.
        version, fault = min(failures, key=_gravity, default=(versions[0], None))
        if fault and self.validate:
            raise fault
        self._complete(version, origins)

    def _versions(self) -> list[Version]:
        """Those to try, lowest first. A few rules depend on the version without naming one."""
        module, notes = self.emitter.module, self.emitter.notes
        version = module._header.version
        if self.declare is False:
            return [version]
        newest = target_version(self.target_env) if self.target_env else VERSION
        newest = version if notes.has_version else max(version, newest)
        added = {each._number for each, _ in (*self.emitter.declarations, *self.emitter.code)}
        needed = max([version, *map(_version_of, added)])
        if needed > newest:
            stated = "its version is {}.{}".format(*version)
            raise EditError(
                "the module needs SPIR-V {}.{}, but ".format(*needed)
                + (stated if notes.has_version else f"{self.target_env} does not take that")
                + "; state a later one, or none"
            )
        lowest = max(needed, min(newest, notes.lowest_version))
        return (
            [(1, minor) for minor in range(lowest[1], newest[1] + 1)]
            if lowest < newest
            else [lowest]
        )

    def _complete(self, version: Version, origins: PythonOrigins) -> None:
        e = self.emitter
        if version != e.module._header.version:
            (change_version if self.original else state_version)(e.module, version)
        origins.attach(e.module)
        if self.declare is not False:
            self._declare()
        fit_to_stages(e)
        share_workgroup_memory(e)

    def _declare(self) -> None:
        """What an earlier `finish` declared is taken back, since more is known by now."""
        module, notes = self.emitter.module, self.emitter.notes
        for each in filter(module._items.holds, notes.declared.values()):
            module.remove(each)
        stated = set(map(id, module.find(*_DECLARATIONS)))
        # Each round of declaring reads the whole module, and this saves one.
        if self._is_shader() and not module.find(OP.MemoryModel):
            shader = make(module, OP.Capability, (CAPABILITY.Shader,))
            if shader not in module.find(OP.Capability):
                add_instruction(module, shader)
        try:
            declare_missing(module, target_env=self.target_env)
        except EditError:
            if self._could_declare_before():
                raise
        new = [each for each in module.find(*_DECLARATIONS) if id(each) not in stated]
        for name in (each.operands[0] for each in new if each._number == OP.Extension):
            if (since := EXTENSIONS_SINCE.get(name, (1, 0))) > module._header.version:
                raise EditError("{} needs SPIR-V {}.{}; state that version".format(name, *since))
        # That was only for want of an entry point, which may yet come.
        if self.declare is None and not _has_linkage(module):
            for each in new:
                if each._number == OP.Capability and each.words[1] == CAPABILITY.Linkage:
                    module.remove(each)
        assign(module, notes, "declared", {id(each): each for each in new})

    def _could_declare_before(self) -> bool:
        try:
            declare_missing(
                self.original.copy(), target_env=self.target_env if self.original else None
            )
        except EditError:
            return False
        return True

    def _validate(self) -> None:
        module, env = self.emitter.module, self.target_env or self._vulkan()
        if _mixes_in_glsl(module) and not _mixes_in_glsl(self.original):
            raise EditError(
                "an OpenCL kernel lacks GLSL's functions; write b.ext(opencl_std_100.Op.sqrt, ...) "
                "and the like"
            )
        problems = self._new_problems(env)
        if problems and env and not self.target_env and self._was_for_another_api():
            problems = self._new_problems(None)
        if problems:
            raise BuildError(problems, [_line_of(module, each) for each in problems])

    def _is_shader(self) -> bool:
        stages = {each.words[1] for each in self.emitter.module.find(OP.EntryPoint)}
        return bool(stages) and STAGE.Kernel not in stages

    def _vulkan(self) -> str | None:
        """For a shader. A version that the Builder chooses must suit the first Vulkan that takes it."""
        module = self.emitter.module
        is_library = any(each.words[1] == CAPABILITY.Linkage for each in module.find(OP.Capability))
        if is_library or not self._is_shader():
            return None
        version = module._header.version
        if self.emitter.notes.has_version or self.original or version == VERSION:
            return _NEWEST_VULKAN
        return oldest_release(False, version)

    def _was_for_another_api(self) -> bool:
        """As an OpenGL shader was."""
        standard = standard_of(self.original) if self.original.find(OP.EntryPoint) else None
        return standard is not None and standard.target_env is None

    def _new_problems(self, env: str | None) -> list[ValidationProblem]:
        options: dict[str, Any] = (
            dict.fromkeys(self.emitter.notes.layout_options, True) | self.options
        )
        report = validate(self.emitter.module, target_env=env, **options)
        problems = [each for each in report.problems if "has no OpEntryPoint" not in each.message]
        if not (problems and self.original):
            return problems
        before = validate(self.original, target_env=env, **options)
        old, new = Counter(map(_identity, before.problems)), []
        for each in problems:
            old[_identity(each)] -= 1
            new += [each] * (old[_identity(each)] < 0)
        if not new and report.omitted > before.omitted:
            return [ValidationProblem("limit", "there is a new problem, behind too many old ones")]
        return new


def _version_of(opcode: int) -> Version:
    """A vendor's extension may allow an instruction earlier, but only for its own operands."""
    info, capabilities = descriptors_of("Op")[opcode], descriptors_of("Capability")
    has_extension = info.extensions or any(
        capabilities[e].extensions for e in info.capabilities[:1]
    )
    return (1, 0) if has_extension or info.version is None else info.version


def _mixes_in_glsl(module: Module) -> bool:
    """The validator lets that pass, as spirv-val does, but no driver of OpenCL would."""
    is_kernel = any(each.words[1] == STAGE.Kernel for each in module.find(OP.EntryPoint))
    return is_kernel and any(e.operands == (GLSL_FUNCTIONS,) for e in module.find(OP.ExtInstImport))


def _has_linkage(module: Module) -> bool:
    return any(
        each.words[2:3] == (DECORATION.LinkageAttributes,) for each in module.find(OP.Decorate)
    )


def _gravity(failure: tuple[Version, EditError]) -> float:
    return len(failure[1].problems) if isinstance(failure[1], BuildError) else float("inf")


def _identity(problem: ValidationProblem) -> object:
    """What stays the same when code is added around it."""
    at = problem.instruction
    return problem.rule, problem.message if at is None else at.result_id or at.words[1:3]


def _line_of(module: Module, problem: ValidationProblem) -> str | None:
    line = problem.instruction and python_line_of(module, problem.instruction)
    return "{}:{}".format(*line) if line else None
