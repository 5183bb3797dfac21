"""Every task of the project. `nox -l` lists them."""

import os
import shutil
from pathlib import Path

import nox

nox.needs_version = ">=2025.2.9"
nox.options.sessions = ["generate", "lint", "tests"]
nox.options.reuse_venv = "yes"

ROOT = Path(__file__).parent
PROJECT = nox.project.load_toml(ROOT / "pyproject.toml")
# The variable that names a prefix, and the conda-forge packages that it must hold.
TOOLS = {
    "SPIRV_TOOLS": ["spirv-tools=2026.3"],
    "GLSLANG": ["glslang=16.6"],
    "VULKAN": [
        "mesa-lavapipe=26.2",
        "libvulkan-loader=1.4.341",
        "vulkan-tools=1.4.341",
        "vulkan-validation-layers=1.4.341",
    ],
    "BENCH_PYTHON": ["python=3.13"],
}


def install(session: nox.Session, group: str) -> None:
    # First, or pip would count what is installed beside nox as installed here.
    session.env["PYTHONPATH"] = str(ROOT / "src")
    session.install(*nox.project.dependency_groups(PROJECT, group))


def run_pytest(session: nox.Session, *options: str) -> None:
    # Containers often set this, and the tests start hundreds of interpreters.
    session.env["PYTHONDONTWRITEBYTECODE"] = None
    session.run("pytest", "--numprocesses=auto", "--dist=worksteal", *options)


def arguments(session: nox.Session) -> list[str]:
    """The arguments, with paths made absolute: nox itself runs in the project's folder."""
    paths = [Path(session.invoked_from, each) for each in session.posargs]
    return [
        str(path) if path.exists() else each
        for path, each in zip(paths, session.posargs, strict=True)
    ]


def provide_tools(session: nox.Session, *variables: str) -> None:
    """Install them under .tools/. Without micromamba, each variable must name a prefix."""
    for variable in variables:
        prefix = ROOT / ".tools" / TOOLS[variable][0].replace("=", "-")
        if variable in os.environ:
            continue
        if not (prefix / "bin").exists() and shutil.which("micromamba"):
            command = ["micromamba", "create", "--quiet", "--yes", "--prefix", str(prefix)]
            session.run(*command, "--channel", "conda-forge", *TOOLS[variable], external=True)
        if prefix.exists():
            session.env[variable] = str(prefix)


@nox.session
def generate(session: nox.Session) -> None:
    """Render the tables from grammar/. With `-- --check`, only compare."""
    install(session, "generate")
    session.run("python", "-m", "codegen", "generate", *session.posargs)


@nox.session
def demo(session: nox.Session) -> None:
    """Render the tables, decode and disassemble a shader, and run one that has a race."""
    install(session, "demo")
    session.run("python", "-m", "codegen", "generate")
    session.run("python", "examples/round_trip.py", "examples/shaders/tint.spv")
    session.run("python", "examples/find_race.py")


@nox.session
def upgrade(session: nox.Session) -> None:
    """Move the pin: `-- SOURCE`, which is a tag, an archive, or a folder with --tag."""
    install(session, "generate")
    session.run("python", "-m", "codegen", "upgrade", *arguments(session))


@nox.session
def tests(session: nox.Session) -> None:
    """Run the tests, which need nothing but Python."""
    install(session, "test")
    run_pytest(session, *session.posargs)


@nox.session
def api(session: nox.Session) -> None:
    """Write docs/api.md anew."""
    session.env["PYTHONPATH"] = str(ROOT / "src")
    session.run("python", "-m", "tests.support.api_reference")


@nox.session
def lint(session: nox.Session) -> None:
    """Run ruff, black and mypy."""
    install(session, "lint")
    session.run("ruff", "check", ".")
    session.run("black", "--check", ".")
    session.run("mypy", "--strict", "src", "codegen")


@nox.session
def conformance(session: nox.Session) -> None:
    """Compare with Khronos's tools: `-- FOLDER...` of shaders or release archives."""
    install(session, "conformance")
    provide_tools(session, "SPIRV_TOOLS", "GLSLANG", "VULKAN")
    given = arguments(session)
    inputs = [each for each in given if os.path.exists(each)]
    options = [each for each in given if each not in inputs]
    session.env["SPVTABLES_INPUTS"] = os.pathsep.join(inputs)
    settings = ["--quiet", "--override-ini=python_files=check_*.py"]
    run_pytest(session, "tests/conformance", *settings, *options)


@nox.session(venv_backend="none")
def bench(session: nox.Session) -> None:
    """Measure against the native tools, on an optimised Python: `-- [FOLDER...]` of shaders."""
    session.env["PYTHONPATH"] = None
    provide_tools(session, *TOOLS)
    prefix = (session.env | os.environ).get("BENCH_PYTHON") or session.error("install micromamba")
    home = ROOT / ".tools" / "bench"
    python = str(home / "bin" / "python")
    session.run(str(Path(prefix, "bin", "python")), "-m", "venv", "--clear", str(home))
    session.run(python, "-m", "pip", "install", "--quiet", ".[run]", "vulkan")
    session.run(python, "-m", "benchmarks", *arguments(session))


@nox.session
def hostile(session: nox.Session) -> None:
    """Measure how time and memory grow on hostile input."""
    session.env["PYTHONPATH"] = str(ROOT / "src")
    session.run("python", "-m", "benchmarks.hostile")


@nox.session
def fuzz(session: nox.Session) -> None:
    """Run atheris: `-- [SECONDS [TARGET...]]`, by default five minutes on every target."""
    install(session, "fuzz")
    seconds, *targets = session.posargs or ["300"]
    for target in targets or ["decoder", "assembler", "listing", "validator"]:
        session.run("python", "-m", "tests.fuzz", target, seconds)


@nox.session
def build(session: nox.Session) -> None:
    """Render the tables, then build the sdist and the wheel into dist/."""
    install(session, "build")
    session.run("python", "-m", "codegen", "generate")
    session.run("python", "-m", "build", *session.posargs)
