"""The manual's recipes for pre-commit and CMake, tried as they stand."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.conformance.lavapipe.prefixes import prefix
from tests.support import EXAMPLE_SHADERS, ROOT
from tests.support.manual import blocks

PAGE = ROOT / "docs" / "ci.md"
EXAMPLES = ROOT / "examples" / "devices"


def run(*command, cwd, **settings):
    outside = {key: value for key, value in os.environ.items() if not key.startswith("GIT_")}
    outside.pop("PYTHONPATH", None)
    done = subprocess.run(
        command, cwd=cwd, env=outside | settings, capture_output=True, text=True, timeout=280
    )
    return done.returncode, done.stdout + done.stderr


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="not a git checkout")
def test_the_pre_commit_hook(tmp_path):
    project = tmp_path / "project"
    project.mkdir()
    revision = run("git", "rev-parse", "HEAD", cwd=ROOT)[1].strip()
    (config,) = blocks(PAGE, "yaml")
    config = config.replace("SPVTABLES_URL", str(ROOT)).replace("SPVTABLES_REVISION", revision)
    (project / ".pre-commit-config.yaml").write_text(config)
    run("git", "init", cwd=project)

    def check(*added):
        for path in added:
            shutil.copy(path, project)
        run("git", "add", ".", cwd=project)
        homes = {"PRE_COMMIT_HOME": "home", "VIRTUALENV_OVERRIDE_APP_DATA": "virtualenv"}
        settings = {name: str(tmp_path / folder) for name, folder in homes.items()}
        command = (sys.executable, "-m", "pre_commit", "run")
        return run(*command, cwd=project, PIP_NO_CACHE_DIR="1", **settings)

    status, printed = check(EXAMPLES / "targets.json", EXAMPLE_SHADERS / "tint.spv")
    assert (status, "Passed" in printed) == (0, True), printed
    status, printed = check(EXAMPLES / "twice.spv", EXAMPLE_SHADERS / "mistake.spvasm")
    assert status == 1
    assert "shaderFloat64" in printed and "mistake.spvasm:24:36" in printed


@pytest.mark.parametrize(("profile", "is_built"), [("desktop", True), ("phone", False)])
def test_the_cmake_example(tmp_path, profile, is_built):
    source = shutil.copytree(EXAMPLES, tmp_path / "my shaders", ignore=lambda *_: ["twice.spv"])
    (recipe,) = blocks(PAGE, "cmake")
    (source / "CMakeLists.txt").write_text(recipe.replace(":desktop", f":{profile}"))
    program = tmp_path / "spvtables"
    program.write_text(f'#!/bin/sh\nexec "{sys.executable}" -m spvtables "$@"\n')
    program.chmod(0o755)
    folders = [tmp_path, prefix("GLSLANG") / "bin", os.environ["PATH"]]
    settings = {"PATH": os.pathsep.join(map(str, folders)), "PYTHONPATH": str(ROOT / "src")}
    status, printed = run("cmake", "-S", source, "-B", "build", cwd=tmp_path, **settings)
    assert status == 0, printed
    for _ in range(2):
        status, printed = run("cmake", "--build", "build", cwd=tmp_path, **settings)
        assert (status == 0, (tmp_path / "build/twice.spv").exists()) == (is_built, is_built)
        assert ("twice.comp:9" in printed) != is_built, printed
