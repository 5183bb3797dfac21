import shutil

import pytest

from codegen.errors import CodegenError
from codegen.facts import memory
from codegen.load import load
from tests.support import ROOT


@pytest.fixture(scope="module")
def grammar():
    return load(ROOT / "grammar")[0]


def facts_with(grammar, folder, old, new):
    """The storage template's variables, with one piece of the table changed."""
    shutil.copy(ROOT / "grammar" / memory.POINTERS_FILE, folder)
    text = (ROOT / "grammar" / memory.STORAGE_FILE).read_text()
    assert old in text
    (folder / memory.STORAGE_FILE).write_text(text.replace(old, new, 1))
    return next(memory.jobs(grammar, folder))[3]


def test_a_class_that_the_grammar_lacks_is_skipped(grammar, tmp_path):
    facts = facts_with(grammar, tmp_path, 'local = ["Function"', 'local = ["Future"')
    assert [entry.name for entry in facts["traits"]["local"]] == ["Private"]


def test_a_class_whose_capability_the_grammar_lacks_is_not_allowed(grammar, tmp_path):
    facts = facts_with(grammar, tmp_path, '= "VariablePointers"', '= "Future"')
    assert [entry.name for entry, _ in facts["needs"]["variable_pointers"]] == ["StorageBuffer"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('allowed = "Fragment"', 'allowed = "Pixel"', "TileImageEXT: 'Pixel' matches no execution"),
        ("only_in_vulkan = true", "in_vulkan = true", "unknown key 'in_vulkan'"),
        ("local = [", '"not local" = [', "'not local' is not a name in snake_case"),
    ],
)
def test_a_line_that_does_not_fit_is_refused(grammar, tmp_path, old, new, message):
    with pytest.raises(CodegenError, match=message):
        facts_with(grammar, tmp_path, old, new)
