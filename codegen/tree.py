"""Compares generated files with a checkout, and swaps folders into it whole or not at all."""

import difflib
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

GRAMMAR = "grammar"
PACKAGE = "src/spvtables"
GENERATED = ("enums", "ext", "ops", "_generated")


def differences(root: Path, files: dict[str, str]) -> list[str]:
    """A unified diff for each stale, missing or orphaned file."""
    package = root / PACKAGE
    present = {
        path.relative_to(package).as_posix(): path.read_text(encoding="utf-8", errors="replace")
        for folder in GENERATED
        for path in (package / folder).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    diffs = []
    for name in sorted(present.keys() | files.keys()):
        if present.get(name) != files.get(name):
            state = "missing" if name not in present else "stale" if name in files else "orphaned"
            lines = difflib.unified_diff(
                present.get(name, "").splitlines(keepends=True),
                files.get(name, "").splitlines(keepends=True),
                "checkout",
                "generated",
            )
            diffs.append(f"{PACKAGE}/{name} is {state}\n{''.join(lines)}")
    return diffs


def write_generated(root: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        path = root / PACKAGE / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")


@contextmanager
def staging(root: Path) -> Iterator[Path]:
    """A scratch folder inside the checkout, so that moving out of it is a rename."""
    folder = Path(tempfile.mkdtemp(prefix=".staging-", dir=root))
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def swap_in(root: Path, staged: Path, *also: str) -> None:
    """Replace the generated folders, and `also`, by their staged versions."""
    folders = [*also, *(f"{PACKAGE}/{folder}" for folder in GENERATED)]
    moves = [
        (root / folder, staged / folder, staged / f"previous-{number}")
        for number, folder in enumerate(folders)
    ]
    try:
        for live, new, previous in moves:
            if live.exists():
                live.rename(previous)
            new.rename(live)
    except BaseException:
        # The folders themselves say how far the swap got, wherever an interrupt fell.
        for live, new, previous in moves:
            if not new.exists():
                live.rename(new)
            if previous.exists():
                previous.rename(live)
        raise
