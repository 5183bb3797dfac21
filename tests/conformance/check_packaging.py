"""The sdist regenerates its tables, and the wheel and a git URL install a package that works."""

import shutil
import subprocess
import sys
import tarfile
import zipfile

import pytest

from tests.support import EXAMPLE_SHADERS, ROOT, run_python

SHADER = EXAMPLE_SHADERS / "tint.spv"


def python(*arguments, cwd):
    result = run_python(*arguments, source="", cwd=cwd, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def assert_installs(requirement, folder):
    python("-m", "venv", "--without-pip", "env", cwd=folder)
    scripts = folder / "env" / ("Scripts" if sys.platform == "win32" else "bin")
    python("-m", "pip", "--python", scripts / "python", "install", requirement, cwd=folder)
    outside = {"cwd": folder, "env": {}, "check": True, "capture_output": True}
    code = "import spvtables, sys; print(spvtables.load(sys.argv[1])[0])"
    decoded = subprocess.run([scripts / "python", "-c", code, SHADER], **outside)
    assert decoded.stdout.strip() == b"OpCapability Shader"
    code = "import importlib.metadata as m; print(*m.entry_points(group='pygments.lexers').names)"
    assert subprocess.run([scripts / "python", "-c", code], **outside).stdout.strip() == b"spvasm"
    text = subprocess.run([scripts / "spvtables-dis", SHADER], **outside).stdout
    subprocess.run([scripts / "spvtables-as"], input=text, **outside)
    assert (
        b"picture" in subprocess.run([scripts / "spvtables", "info", "out.spv"], **outside).stdout
    )


def test_sdist_and_wheel(tmp_path):
    python("-m", "build", "--outdir", tmp_path, cwd=ROOT)
    (wheel,), (sdist,) = tmp_path.glob("*.whl"), tmp_path.glob("*.tar.gz")
    names = zipfile.ZipFile(wheel).namelist()
    assert "spvtables/py.typed" in names
    assert [name for name in names if name.endswith("grammar/LICENSE")]
    assert not [name for name in names if name.endswith((".json", ".jinja"))]
    assert_installs(wheel, tmp_path)

    with tarfile.open(sdist) as archive:
        archive.extractall(
            tmp_path / "sdist", **({"filter": "data"} if hasattr(tarfile, "data_filter") else {})
        )
    (root,) = (tmp_path / "sdist").iterdir()
    shutil.rmtree(root / "src" / "spvtables" / "enums")
    python("-m", "codegen", "generate", cwd=root)
    assert (root / "src/spvtables/enums/op.py").read_bytes() == zipfile.ZipFile(wheel).read(
        "spvtables/enums/op.py"
    )


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="not a git checkout")
def test_git_url(tmp_path):
    assert_installs(f"git+{ROOT.as_uri()}", tmp_path)
