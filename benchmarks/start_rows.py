"""What a new process pays before it can work."""

from collections.abc import Iterator

from benchmarks.measuring import ROOT, Bench, Row, best_of, fresh


def start_up(bench: Bench) -> Iterator[Row]:
    grammar = str(ROOT / "grammar" / "spirv.core.grammar.json")
    shader = f"data = open({str(ROOT / 'examples' / 'shaders' / 'tint.spv')!r}, 'rb').read()"
    first_text = "Import and first disassembly of a small shader"
    limits = {
        "`import spvtables`": (0.1, 0.03),
        "`from spvtables import StorageClass`": (0.5, 0.35),
        "`from spvtables import Op`": (1.25, 0.8),
    }
    clocks = {work: fresh(work.strip("`")) for work in limits}
    clocks[first_text] = fresh("import spvtables; spvtables.disassemble(data)", shader)
    clocks["json"] = fresh(f"import json; json.load(open({grammar!r}))")
    ms = best_of(4 * bench.rounds, clocks)
    for work, (must, aim) in {**limits, first_text: (1.0, 0.5)}.items():
        yield Row(work, "loading the JSON", ms[work], ms["json"], "ms", must, aim)


GROUPS = (start_up,)
