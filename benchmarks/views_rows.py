"""What `spvtables.ops` costs."""

from collections.abc import Iterator

import spvtables as spv
from benchmarks.measuring import Bench, Row, best_of, command, fresh, timed
from spvtables import ops

_FIRST_VIEW = "from spvtables import Instruction, ops; ops.view(Instruction.from_words({})).pointer"


def first_view(bench: Bench) -> Iterator[Row]:
    store = spv.Instruction(spv.Op.Store, (1, 2))
    clocks = {
        "view": fresh(_FIRST_VIEW.format(store.words)),
        "theirs": fresh("from spvtables import Op"),
    }
    ms = best_of(4 * bench.rounds, clocks)
    work = "Import `ops`, make an instruction and view it"
    yield Row(work, "`from spvtables import Op`", ms["view"], ms["theirs"], must=2.0)


def every_view(bench: Bench) -> Iterator[Row]:
    module = spv.load(bench.module)
    clocks = {
        "view": timed(lambda: [ops.view(each) for each in module]),
        "find": timed(lambda: [each.pointer for each in ops.find(module, ops.Load, ops.Store)]),
        "theirs": timed(command(bench.tools / "spirv-dis", bench.module)),
    }
    ms = best_of(bench.rounds, clocks)
    yield Row("View every instruction", "`spirv-dis`", ms["view"], ms["theirs"], "ms", 1.0)
    work = "Find every load and store, and read its pointer"
    yield Row(work, "`spirv-dis`", ms["find"], ms["theirs"])


GROUPS = (first_view, every_view)
