"""What a stage's variable needs only once it is known which entry points list it."""

from spvtables._analysis.interface.entry_points import entry_points
from spvtables._analysis.lookups import Lookups
from spvtables._analysis.snapshot import Snapshot
from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.tables.known import DECORATION, STAGE, STORAGE
from spvtables._build.emitting.emitter import Emitter
from spvtables._core.ids import Id
from spvtables._core.interface_facts import BuiltInFacts
from spvtables.enums import Decoration, ExecutionMode


def fit_to_stages(e: Emitter) -> None:
    own = e.notes.stage_variables
    entries = Snapshot.of(e.module).derived(entry_points) if own else []
    annotations = Lookups.of(e.module).annotations
    modes: dict[tuple[int, int], None] = {}
    for entry in entries:
        for variable in filter(own.__contains__, entry.interface):
            pointer = e.types.of_value(variable)
            mode = own.get(variable, BuiltInFacts()).mode
            if mode is not None and mode not in entry.modes:
                modes[entry.function, mode] = None
            if (
                (entry.stage, pointer.storage_class) == (STAGE.Fragment, STORAGE.Input)
                and e.types.contains(pointer.element, _cannot_be_interpolated)
                and not annotations.has(variable, DECORATION.Flat)
            ):
                e.OpDecorate(Id(variable), Decoration.Flat)
    for function, mode in modes:
        e.OpExecutionMode(Id(function), ExecutionMode(mode))


def _cannot_be_interpolated(type: TypeInfo) -> bool:
    return type.is_int or type.width == 64
