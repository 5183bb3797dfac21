"""`Known` lets an older grammar lack a name, so only these tests find one that is misspelt."""

import ast
from importlib import import_module

import pytest

from spvtables._binary.tables import known
from spvtables._binary.tables.spellings import current_numbers
from tests.support import ROOT, run_python

SOURCE = ROOT / "src"
HAND_WRITTEN = {
    ".".join(path.relative_to(SOURCE).with_suffix("").parts).removesuffix(".__init__"): text
    for path in sorted(SOURCE.glob("spvtables/**/*.py"))
    if path.name != "__main__.py" and not (text := path.read_text()).startswith("# Generated")
}
# These take the names of opcodes as one text.
TAKE_OPCODES = ("checks", "checks_in_module", "covers")
IMPORT_ALL = """
import importlib, sys
from spvtables._binary.tables.known import Known
look_up = Known.__getattr__
def noting(known, name):
    number = look_up(known, name)
    if known._prefix + name not in current_numbers(known._table):
        print(known._table, name)
    return number
from spvtables._binary.tables.spellings import current_numbers
Known.__getattr__ = noting
for name in sys.argv[1:]:
    importlib.import_module(name)
"""


def table_of(node, names):
    """The `Known` that an expression stands for, or None."""
    match node:
        case ast.Name(id=name) | ast.Attribute(value=ast.Name(id="known"), attr=name):
            return found if isinstance(found := names.get(name), known.Known) else None
        case ast.Call(func=ast.Name(id="Known" | "KnownBits"), args=[argument]):
            try:
                return known.Known(eval(ast.unparse(argument), dict(names)))
            except NameError:
                return None  # The kind is an argument of the function.
    return None


def misspelt(text, namespace):
    nodes = list(ast.walk(ast.parse(text)))
    names = {**vars(known), **namespace}
    for node in nodes:
        match node:
            case ast.Assign(targets=[ast.Name(id=name)], value=value) if table_of(value, names):
                names[name] = table_of(value, names)
    for node in nodes:
        match node:
            case ast.Attribute(value=owner, attr=listed) if not listed.startswith("_"):
                pass
            case ast.Subscript(value=owner, slice=ast.Constant(value=str(listed))):
                pass
            case ast.Call(func=owner, args=[ast.Constant(value=str(listed)), *_]):
                pass
            case _:
                continue
        takes_opcodes = isinstance(node, ast.Call) and ast.unparse(owner) in TAKE_OPCODES
        if table := known.OP if takes_opcodes else table_of(owner, names):
            numbers = current_numbers(table._table)
            yield from (each for each in listed.split() if table._prefix + each not in numbers)


def test_every_name_that_the_source_spells_is_in_the_pinned_grammar():
    assert [
        (module, name)
        for module, text in HAND_WRITTEN.items()
        for name in misspelt(text, vars(import_module(module)))
    ] == []


def test_so_is_every_name_that_an_import_puts_together():
    assert run_python("-c", IMPORT_ALL, *HAND_WRITTEN, text=True, check=True).stdout == ""


@pytest.mark.parametrize(
    "planted",
    [
        "def f(): return OP.Unreachabel",
        "def f(): return known.OP.Unreachabel",
        "def f(): return DIM['Unreachabel']",
        "def f(): return OP('Load Unreachabel')",
        "def f(): return Known('LinkageType').Unreachabel",
        "def f(): return KnownBits(f'{LOOP}Control')('Unroll Unreachabel')",
        "def f(): kinds = Known('Dim'); return kinds.Unreachabel",
        "@checks('Load Unreachabel')\ndef f(): pass",
    ],
)
def test_a_planted_name_is_found(planted):
    assert list(misspelt(planted, {"LOOP": "Loop"})) == ["Unreachabel"]
