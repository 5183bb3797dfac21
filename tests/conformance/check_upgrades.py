"""Walks a scratch copy of the project through the given release archives, oldest first."""

import re

import pytest

from tests.conformance import reference
from tests.support import EXAMPLE_SHADERS, ROOT, copy_project, run_python

ARCHIVES = sorted(
    set(reference.inputs("*.tar.gz")) - set(reference.inputs("Vulkan-Headers-*")),
    key=lambda path: [int(n) for n in re.findall(r"\d+", path.name)],
)
# What the report must say when the walk goes from the first release to the second or later.
KNOWN_CHANGES = {
    ("1.3.268", "1.3.275"): [
        "`Capability.LongConstantCompositeINTEL`, which was `6089`",
        "`Decoration.HostAccessINTEL`: `6168` -> `6188`",
        "| Numbers changed | 5 | yes |",
    ],
    ("1.3.296", "1.4.304"): [
        "| Names gone | 4 | yes |",
        "`Op 5090`: `OpInitializeNodePayloadsAMDX` -> `OpNodePayloadArrayLengthAMDX`",
    ],
    ("1.4.309", "1.4.313"): [
        "- `OpArbitraryFloatSinCosPiINTEL.enable_subnormals` keeps its name, and is not called `subnormal`",
    ],
    ("1.4.321", "1.4.328"): [
        "| Operands reworded | 4 | no |",
        "- `OpGroupNonUniformShuffle.id` keeps its name, and is not called `invocation_id`",
    ],
    ("1.4.350", "1.4.357"): [
        "New names in all: 43.",
        "| Sets added | 2 | no |",
        "| New primary names | 5 | no |",
        "| Operand lists changed | 4 | yes |",
        "- `OpReadPipeBlockingALTERA.result_id`",
    ],
}
# black would take most of the walk's time, and changes nothing that runs.
WITHOUT_BLACK = """
import sys, codegen.formatting
codegen.formatting._through_black = lambda texts: {}
from codegen.__main__ import main
sys.exit(main())
"""


@pytest.mark.skipif(not ARCHIVES, reason="no release archives were given")
def test_walk(tmp_path):
    project = copy_project(tmp_path / "project", "codegen", "grammar", "src", "examples")

    def run(*arguments):
        result = run_python(*arguments, source=f"{project / 'src'}:{ROOT}", cwd=project, text=True)
        assert result.returncode == 0, result.stderr
        return result.stdout

    previous = None
    for archive in ARCHIVES:
        release = re.search(r"\d+\.\d+\.\d+", archive.name)[0]
        flag = "--accept-breaking" if previous else "--reset-history"
        report = run("-c", WITHOUT_BLACK, "upgrade", archive, flag)
        (tmp_path / "report.md").write_text(report)
        for expected in KNOWN_CHANGES.get((previous, release), ()):
            assert expected in report
        assert release in run("-m", "spvtables", "--version")
        assert "OpImageSampleImplicitLod" in run(
            "-m", "spvtables", "dis", EXAMPLE_SHADERS / "tint.spv"
        )
        run(
            ROOT / "tests" / "conformance" / "upgraded_probe.py",
            tmp_path / "state.json",
            tmp_path / "report.md",
        )
        previous = release
