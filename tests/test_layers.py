"""Holds the source to the rules in docs/architecture.md."""

import ast
import re
from graphlib import TopologicalSorter

from tests.support import ROOT

SOURCE = ROOT / "src" / "spvtables"
HAND_WRITTEN = {
    ".".join(path.relative_to(SOURCE).with_suffix("").parts): path.read_text()
    for path in sorted(SOURCE.rglob("*.py"))
    if not path.read_text().startswith("# Generated")
}
# From the top. A folder imports only from rows below its own.
ROWS = [
    "__init__ __main__ _exports _former_paths",
    "_cli",
    "_build _diff _link edit grammar",
    "_edit",
    "_run _optimize _device",
    "_validate _reflect _compare _graphs _ir",
    "_analysis",
    "_files _disassembler _assembler",
    "ops _views",
    "_binary",
    "enums ext _generated",
    "_core",
]
ROW_OF = {folder: row for row, folders in enumerate(ROWS) for folder in folders.split()}
# Methods and options, which load the layer that answers them when they are called.
DELEGATIONS = {
    ("_binary.instruction", "_disassembler.general_printer"),
    ("_binary.module", "_analysis.ids.applied_decorations"),
    ("_binary.module", "_analysis.control.functions"),
    ("_binary.module", "_analysis.lookups"),
    ("_binary.module", "_disassembler.module_names"),
    ("_binary.module", "_disassembler.notebook"),
    ("_disassembler.disassembler", "_analysis.source.listing_excerpts"),
    ("_disassembler.disassembler", "_compare.stable.names"),
}


def imports(name):
    """(module, whether it is inside a function) for what is imported when the program runs."""
    waiting = [(node, False) for node in ast.parse(HAND_WRITTEN[name]).body]
    while waiting:
        node, is_inner = waiting.pop()
        if isinstance(node, ast.ImportFrom) and node.module.startswith("spvtables"):
            module = node.module.removeprefix("spvtables").lstrip(".")
            for each in node.names:
                whole = f"{module}.{each.name}".lstrip(".")
                is_module = whole in HAND_WRITTEN or (SOURCE / whole).is_dir()
                if is_module or module:
                    yield whole if is_module else module, is_inner
        elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
            is_inner |= isinstance(node, ast.FunctionDef)
            waiting += [(child, is_inner) for child in ast.iter_child_nodes(node)]


def test_imports_point_down():
    upward = set()
    for name in HAND_WRITTEN:
        for target, is_inner in imports(name):
            home, other = name.partition(".")[0], target.partition(".")[0]
            if home != other and ROW_OF[other] <= ROW_OF[home]:
                upward.add((name, target) if is_inner else (name, target, "at the top"))
    assert upward == DELEGATIONS


def test_no_files_import_each_other_in_a_circle():
    edges = {
        name: {target for target, _ in imports(name) if (name, target) not in DELEGATIONS}
        for name in HAND_WRITTEN
    }
    assert set(TopologicalSorter(edges).static_order()) >= set(HAND_WRITTEN)


def test_only_the_codec_reads_an_instruction_s_form():
    readers = [name for name, text in HAND_WRITTEN.items() if re.search(r"\._form\b", text)]
    assert readers and all(name.startswith("_binary.") for name in readers), readers
