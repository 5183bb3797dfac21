"""Run as a script on a staged package: it must import whole, and round-trip a shader."""

import importlib
import pkgutil
import sys
from pathlib import Path


def main(source_folder: str, shader: str) -> None:
    sys.path.insert(0, source_folder)
    import spvtables as spv

    for found in pkgutil.walk_packages(spv.__path__, "spvtables."):
        try:
            importlib.import_module(found.name)
        except ModuleNotFoundError as error:
            # A plug-in, such as the lexer for Pygments, needs a host that may not be installed.
            if (error.name or "spvtables").startswith("spvtables"):
                raise
    data = Path(shader).read_bytes()
    module = spv.decode(data)
    text = spv.disassemble(data)
    rebuilt = [
        module.make(each.opcode, each.operands, type_id=each.type_id, result_id=each.result_id)
        for each in module
    ]
    checks = {
        "typed operands": spv.encode(spv.Module(rebuilt, header=module.header)) == data,
        "exact text": spv.assemble(spv.disassemble(data, exact=True), exact=True) == data,
        "views": all(spv.ops.view(each).replace() == each for each in module),
        "assembly": len(spv.assemble(text)) == len(data),
    }
    for route, holds in checks.items():
        if not holds:
            sys.exit(f"the example shader does not survive a round trip through {route}")


if __name__ == "__main__":
    main(*sys.argv[1:])
