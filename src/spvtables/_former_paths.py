"""Opens pickles of version 0.1.0, which name classes by files that have since moved.

Those pickles also name three functions that must stay where they are: `detached` in
`_binary.instruction`, `header_from_words` in `_binary.header` and `_unpickled` in `_binary.module`.
"""

from importlib import import_module
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from types import ModuleType

# A former module -> where the classes that pickles ask of it are now.
_HOMES = {
    "spvtables._binary.annotations": "spvtables",
    "spvtables._binary.functions": "spvtables",
    "spvtables._program": "spvtables",
    "spvtables._program.builder": "spvtables",
    "spvtables._program.cursor": "spvtables._build.emitting.cursor",
    "spvtables._program.interface": "spvtables",
    "spvtables._program.requirements": "spvtables",
    "spvtables._program.types": "spvtables._reflect.types",
}


class _Forwarder(Loader):
    def exec_module(self, module: ModuleType) -> None:
        home = import_module(_HOMES[module.__name__])
        vars(module)["__getattr__"] = lambda name: getattr(home, name)


def spec_for(name: str) -> ModuleSpec | None:
    return ModuleSpec(name, _Forwarder(), is_package=True) if name in _HOMES else None
