"""The error that `HostLayout` raises."""

from typing import Literal

from spvtables._core.errors import SpirvError, printable
from spvtables._core.limits import MAX_QUOTED
from spvtables._core.pickling import public

# What no driver accepts either: two parts on the same bytes, or an array without elements.
Fault = Literal["overlap", "length"]


@public
class LayoutError(SpirvError):
    """A type has no layout in bytes, or values or bytes do not fit one.

    `path` names the member at fault, as in `lights[1].position`. It is empty for the whole block.
    """

    _fault: Fault | None = None

    def __init__(self, message: str, path: str = "") -> None:
        super().__init__(message, path)
        self.message = message
        self.path = path

    def __str__(self) -> str:
        return (
            f"{printable(self.path, 4 * MAX_QUOTED)}: {self.message}" if self.path else self.message
        )


def faulty(fault: Fault, message: str, path: str) -> LayoutError:
    error = LayoutError(message, path)
    error._fault = fault
    return error


def member_path(path: str, key: object) -> str:
    return f"{path}.{key}" if path else str(key)
