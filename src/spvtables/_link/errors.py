"""What the linker raises."""

from spvtables._core.errors import SpirvError
from spvtables._core.pickling import public

_MOST_LISTED = 20


@public
class LinkError(SpirvError):
    """Modules cannot be linked. The message has a line for each cause, with the modules' names."""


def raise_any(causes: list[str]) -> None:
    if causes := list(dict.fromkeys(causes)):
        more = len(causes) - _MOST_LISTED
        raise LinkError("\n".join(causes[:_MOST_LISTED] + [f"and {more} more"] * (more > 0)))
