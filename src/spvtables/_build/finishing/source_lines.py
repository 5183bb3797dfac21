"""Writes the lines of the Python program into the module, as `OpLine`."""

from functools import cache

from spvtables._analysis.control.enclosing_block import BEFORE_BRANCH, LINES
from spvtables._analysis.source.python_origins import Origin, PythonOrigins, file_and_line
from spvtables._binary.module import Module
from spvtables._binary.tables.known import OP
from spvtables._binary.words.strings import read_string
from spvtables._edit.safety import make
from spvtables._edit.sections import add_instruction
from spvtables._generated import roles

# The words of an OpLine after its first; empty where no line holds.
_Line = tuple[int, ...]


def write_source_lines(module: Module) -> None:
    """Code that no Builder made keeps the line that it had."""
    origins = PythonOrigins.of(module)
    files = {read_string(each.words[2:]): each.result for each in module.find(OP.String)}

    @cache
    def line_at(origin: Origin) -> _Line:
        file, line = file_and_line(origin)
        if file not in files:
            string = make(module, OP.String, (file,), result_id=module.new_id())
            files[file] = add_instruction(module, string).result
        return files[file], line, 0

    stated: _Line = ()
    written: _Line = ()
    is_in_block = follows_merge = False
    for instruction in module:
        opcode = instruction._number
        if opcode in LINES:
            stated = written = instruction.words[1:]
        elif is_in_block and not follows_merge:
            origin = origins.origin(instruction)
            wanted = line_at(origin) if origin else stated
            if wanted != written:
                mark = make(module, OP.Line if wanted else OP.NoLine, written := wanted)
                module.insert_before(instruction, mark)
        follows_merge = opcode in BEFORE_BRANCH
        is_in_block = (is_in_block or opcode == OP.Label) and opcode not in roles.TERMINATORS
        if opcode in roles.TERMINATORS:
            stated = written = ()
