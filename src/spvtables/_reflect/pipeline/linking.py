"""Whether each stage's inputs match the outputs of the stage before it."""

from itertools import pairwise

from spvtables._binary.tables.known import OP, STORAGE
from spvtables._reflect.changes import layout_changes
from spvtables._reflect.interface import Variable
from spvtables._reflect.pipeline.ports import Port, ports_of
from spvtables._reflect.pipeline.stages import Findings, Stage
from spvtables._reflect.type_changes import quoted
from spvtables._reflect.vulkan import ShaderStage

_ORDERS = (
    "VERTEX TESSELLATION_CONTROL TESSELLATION_EVALUATION GEOMETRY FRAGMENT",
    "MESH_EXT FRAGMENT",
)


def check_links(stages: list[Stage], findings: Findings, *, maintenance4: bool) -> None:
    by_flag = {stage.flag: stage for stage in reversed(stages)}
    for order in _ORDERS:
        flags = (ShaderStage[name] for name in order.split())
        for before, after in pairwise(by_flag[flag] for flag in flags if flag in by_flag):
            _Link(before, after, findings).check(maintenance4=maintenance4)
    if ShaderStage.TASK_EXT in by_flag and ShaderStage.MESH_EXT in by_flag:
        _check_payload(by_flag[ShaderStage.TASK_EXT], by_flag[ShaderStage.MESH_EXT], findings)


class _Link:
    def __init__(self, before: Stage, after: Stage, findings: Findings) -> None:
        self._before, self._after = before, after
        self._findings = findings
        self._outputs = {
            (port.location, component, port.variable.patch): port
            for port in ports_of(before, before.entry_point.outputs)
            for component in port.components
        }
        self._reported: set[tuple[int, str]] = set()

    def check(self, *, maintenance4: bool) -> None:
        for port in ports_of(self._after, self._after.entry_point.inputs):
            found = self._output_for(port, port.variable.patch)
            found = found or self._output_for(port, not port.variable.patch)
            if found is None:
                self._report("missing-output", port, "has no output there")
            elif not _is_served(port, found):
                self._report("type-mismatch", port, f"writes {_described(found)}")
            elif found.components != port.components and not maintenance4:
                said = f"writes {_described(found)}, which needs Vulkan's maintenance4"
                self._report("type-mismatch", port, said)
            elif not _is_touched(self._before, found) and _is_touched(self._after, port):
                self._report("unwritten-output", port, f"never writes {quoted(found.name)}")
            elif _grouping(found) != _grouping(port):
                self._report("other-grouping", port, f"writes {_described(found)}", legal=True)

    def _output_for(self, port: Port, patch: bool) -> Port | None:
        found = (self._outputs.get((port.location, each, patch)) for each in port.components)
        return next(filter(None, found), None)

    def _report(self, rule: str, port: Port, other_side: str, *, legal: bool = False) -> None:
        """Once for each variable or member, however many locations it fills."""
        if (id(port.variable), rule) not in self._reported:
            self._reported.add((id(port.variable), rule))
            message = f"{self._after} reads {_described(port)}, but {self._before} {other_side}"
            report = self._findings.warning if legal else self._findings.problem
            report(rule, self._before.flag | self._after.flag, message)


def _is_served(input: Port, output: Port) -> bool:
    return (
        str(input.scalar) == str(output.scalar)
        and input.components.start == output.components.start
        and input.components.stop <= output.components.stop
        and input.variable.patch == output.variable.patch
        and input.variable.per_primitive == output.variable.per_primitive
    )


def _grouping(port: Port) -> tuple[str, int | None] | None:
    """The array or matrix that a port is part of, if it is of one."""
    type = port.type
    return (type.kind, type.count) if type.kind in ("array", "matrix") else None


def _is_touched(stage: Stage, port: Port) -> bool:
    words = stage.reflection.snapshot.definitions[port.variable.id]
    has_initializer = words[0] & 0xFFFF == OP.Variable and len(words) > 4
    return has_initializer or bool(
        stage.reflection.calls.used_by[port.variable.id] & stage.entry.bit
    )


def _described(port: Port) -> str:
    variable = port.variable
    qualifiers = "patch " * variable.patch + "per-primitive " * variable.per_primitive
    component = f", component {port.components.start}" if port.components.start else ""
    return f"{quoted(port.name)} as {qualifiers}{port.type} at location {port.location}{component}"


def _check_payload(task: Stage, mesh: Stage, findings: Findings) -> None:
    sent, received = _payload(task), _payload(mesh)
    if received is None:
        return
    subject = f"{mesh} reads the payload {quoted(received.name)} as {received.type}"
    if sent is None:
        findings.problem(
            "missing-output", task.flag | mesh.flag, f"{subject}, but {task} sends none"
        )
    elif changes := layout_changes(sent.type, received.type):
        message = f"{subject}, but {task} sends {quoted(sent.name)} as {sent.type} ({changes[0]})"
        findings.problem("type-mismatch", task.flag | mesh.flag, message)


def _payload(stage: Stage) -> Variable | None:
    for variable in stage.reflection.interface.variables:
        is_payload = variable.storage_class == STORAGE.TaskPayloadWorkgroupEXT
        if is_payload and variable.id in stage.entry_point.uses:
            return variable
    return None
