"""`nox -s upgrade`: move the pin. All is prepared aside, and swapped in only when it works."""

import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from codegen.changes import compare
from codegen.errors import CodegenError
from codegen.history import write_history
from codegen.kept_names import write_overrides
from codegen.load import load
from codegen.model import CORE_INSTRUCTIONS, Grammar
from codegen.pin import LICENCE_FILE, REGISTRY_FILE, Pin
from codegen.private import Private
from codegen.render import render
from codegen.report import Instructions, report
from codegen.semantics.table import read_semantics
from codegen.signatures.tables import signed_names
from codegen.sources import Files
from codegen.tree import GENERATED, GRAMMAR, PACKAGE, differences, staging, swap_in, write_generated
from codegen.vulkan.pin import move

EXAMPLE_SHADER = "examples/shaders/tint.spv"


def upgrade(
    root: Path,
    tag: str,
    files: Files,
    *,
    registry: tuple[str, bytes | None] | None = None,
    dry_run: bool = False,
    accept_breaking: bool = False,
    reset_history: bool = False,
) -> str:
    """Prints the report, and returns a line that says what was done.

    `registry` is the tag and the content of Vulkan's vk.xml.
    """
    old = load(root / GRAMMAR, pinned_only=True)[0]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, GRAMMAR)
        _prepare(root / GRAMMAR, folder, tag, files)
        write_history(folder, () if reset_history else old.history)
        new = load(folder, pinned_only=True)[0]
        changes = compare(old, new)
        clashes = list(Private.read(folder).clashes(new.tables, tag))
        print(
            report(changes, clashes, signed_names(new, folder), _computed(new, folder)), flush=True
        )
        if registry and (section := move(folder, *registry)):
            print(section, flush=True)
        if dry_run:
            return "dry run: nothing was changed"
        if clashes:
            raise CodegenError(
                "\n".join(map(str, clashes))
                + "\nNothing was changed. Delete those lines, and upgrade again"
            )
        if not reset_history:
            if changes.is_breaking and not accept_breaking:
                raise CodegenError(
                    "the changes above can break programs, so nothing was changed. With "
                    "--accept-breaking the upgrade goes ahead"
                )
            if changes.meanings and tag == old.tag:
                # Exact text names its grammar by the tag alone.
                raise CodegenError(f"{tag} is pinned with other meanings; choose another --tag")
            if tag != old.tag:
                write_history(folder, (*old.history, changes.as_release()))
            if changes.field_names:
                write_overrides(folder, changes.field_names)
        return _install(root, folder)


def _computed(grammar: Grammar, folder: Path) -> Instructions:
    """The instructions that have a line of semantics, and those that compute no value."""
    lines = {line.name for line in read_semantics(grammar, folder).lines}
    found = {
        (CORE_INSTRUCTIONS, entry.name)
        for entry in grammar.instructions.entries
        if entry.name[2:] in lines or "IdResultType" not in entry.signature
    }
    for each in grammar.sets:
        table = grammar.tables[f"{each.module}.Op"]
        prefix = "GLSL" if each.import_name == "GLSL.std.450" else each.import_name
        found.update(
            (table.key, entry.name)
            for entry in table.entries
            if f"{prefix}.{entry.name}" in lines or prefix.startswith("NonSemantic.")
        )
    return found


def _prepare(current: Path, folder: Path, tag: str, files: Files) -> None:
    """A copy of `grammar/` with upstream's files replaced. Whatever is not pinned stays."""
    pinned = Pin.read(current).hashes
    shutil.copytree(current, folder, symlinks=True)
    files = dict(files)
    for name in (LICENCE_FILE, REGISTRY_FILE):
        if name not in files:
            print(f"note: the source has no {name}, so the present one stays", file=sys.stderr)
            files[name] = (current / name).read_bytes()
    for name in pinned:
        (folder / name).unlink()
    for name, content in files.items():
        if (folder / name).exists():
            raise CodegenError(f"upstream now has a {name} too; rename or remove your private one")
        (folder / name).write_bytes(content.replace(b"\r\n", b"\n"))
    Pin.of(tag, files).write(folder)


def _install(root: Path, folder: Path) -> str:
    grammar, supplement = load(folder)
    for notice in grammar.notices:
        print(f"note: {notice}", file=sys.stderr)
    generated = render(grammar, supplement, folder)
    if _contents(folder) == _contents(root / GRAMMAR) and not differences(root, generated):
        return f"the pin is already {grammar.tag}; nothing was changed"
    with staging(root) as staged:
        shutil.copytree(folder, staged / GRAMMAR, symlinks=True)
        shutil.copytree(root / PACKAGE, staged / PACKAGE, ignore=partial(_left_out, root / PACKAGE))
        write_generated(staged, generated)
        _try_out(staged, root / EXAMPLE_SHADER)
        swap_in(root, staged, GRAMMAR)
    return f"the pin is now {grammar.tag}"


def _left_out(package: Path, folder: str, names: list[str]) -> list[str]:
    return ["__pycache__", *(GENERATED if Path(folder) == package else ())]


def _contents(folder: Path) -> Files:
    paths = filter(Path.is_file, folder.iterdir())
    return {path.name: path.read_bytes().replace(b"\r\n", b"\n") for path in paths}


def _try_out(staged: Path, shader: Path) -> None:
    script = Path(__file__).with_name("smoke.py")
    command = [sys.executable, "-I", "-B", script, (staged / PACKAGE).parent, shader]
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    if result.returncode:
        raise CodegenError(
            f"the new package does not work, so nothing was changed:\n{result.stderr}"
        )
