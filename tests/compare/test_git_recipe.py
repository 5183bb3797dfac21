"""The manual's recipe for git, run as it is printed."""

import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from tests.support import DATA, ROOT

RECIPE = re.search(r"```sh\n(echo .*?)```", (ROOT / "docs" / "comparing.md").read_text(), re.S)[1]
OLD, NEW = ((DATA / "compare" / f"{name}.spv").read_bytes() for name in ("lights", "operator"))


@pytest.mark.skipif(not (shutil.which("git") and shutil.which("sh")), reason="needs git and sh")
def test_it_survives_what_is_no_module_and_a_name_like_a_flag(tmp_path):
    script = tmp_path / "spvtables"
    script.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m spvtables "$@"\n')
    script.chmod(0o755)
    environment = {
        "PATH": os.pathsep.join([str(tmp_path), os.environ["PATH"]]),
        "PYTHONPATH": str(ROOT / "src"),
        "HOME": str(tmp_path),
        "TMPDIR": str(tmp_path),
    }

    def shell(line):
        words = ["sh", "-ec", line]
        return subprocess.check_output(words, cwd=tmp_path, env=environment, text=True)

    shell(f"git init -q; git config user.name test; git config user.email test@test\n{RECIPE}")
    for content in (b"", OLD[:-2], OLD):
        (tmp_path / "-x.spv").write_bytes(content)
        shell("git add -- -x.spv; git commit -qm next")
    log = shell("git log -p")
    assert log.count("    next\n") == 3 and "empty" in log and re.search(r"\n\+ +OpReturn\n", log)
    (tmp_path / "-x.spv").write_bytes(NEW)
    assert re.search(r"\n-.* = OpF.*\n\+", shell("git diff"), re.S)
