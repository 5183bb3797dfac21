"""The optimiser as an edit."""

from spvtables._binary.module import Module
from spvtables._core.errors import EditError
from spvtables._edit.rewriting import rewritten
from spvtables._edit.safety import whole_edit
from spvtables._optimize.driver import optimize_program
from spvtables._validate.validate import validate


@whole_edit
def optimize(module: Module, *, keep_resources: bool = False) -> None:
    """Make a valid module smaller, without changing what it computes.

    It inlines functions, turns variables into values, folds constants, and removes dead branches,
    dead code and repeated work. The inputs and outputs of each stage stay, and so do the constants
    that can be specialised. Every instruction of `module` is replaced, but what stays keeps its id.

    Args:
        module: The module to change.
        keep_resources: Keep the resources and push constants that nothing uses any more.

    Raises:
        EditError: The module is not valid.
    """
    # How blocks are laid out is between the module and the device, and no pass looks at it.
    report = validate(module, skip_block_layout=True, allow_offset_texture_operand=True)
    if not report:
        raise EditError(f"only a valid module can be optimised: {report.problems[0]}")
    with rewritten(module) as program:
        optimize_program(program, keep_resources=keep_resources)
