from pathlib import Path

import pytest

import spvtables as spv
from tests.support.linking import calling, exported, library, linkage_of


@pytest.fixture(autouse=True)
def files(spvtables):
    spv.save(calling("f"), "user.spv")
    spv.save(library(exported("f") + exported("g")), "lib.spv")


@pytest.mark.parametrize(
    ("arguments", "linkage"),
    [
        ("user.spv lib.spv", []),
        ("user.spv lib.spv --create-library", [("f", "Export"), ("g", "Export")]),
        ("user.spv --allow-partial-linkage", [("f", "Import")]),
    ],
)
def test_it_writes_a_file_or_standard_output(spvtables, arguments, linkage):
    assert spvtables("link", *arguments.split(), "-o", "out.spv").status == 0
    assert linkage_of(spv.load("out.spv")) == linkage
    assert spvtables("link", *arguments.split()).out == Path("out.spv").read_bytes()


def test_a_failure_names_the_files_and_writes_nothing(spvtables):
    Path("empty.spv").write_bytes(b"")
    for inputs, message in {
        "user.spv lib.spv lib.spv": "by lib.spv and lib.spv, and user.spv imports it",
        "user.spv empty.spv": "empty.spv: error: ",
        "absent.spv lib.spv": "absent.spv: error: ",
    }.items():
        result = spvtables("link", *inputs.split(), "-o", "out.spv")
        assert result.status == 1 and message in result.err and not Path("out.spv").exists()
    assert spvtables("link", "-", "-").status == spvtables("link").status == 2
