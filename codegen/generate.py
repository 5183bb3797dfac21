"""`nox -s generate`: bring the generated modules up to date, or check that they are."""

import sys
from pathlib import Path

from codegen.errors import CodegenError
from codegen.load import load
from codegen.render import render
from codegen.tree import GRAMMAR, differences, staging, swap_in, write_generated


def generate(root: Path, *, check: bool = False) -> str:
    """Returns a line that says what was done."""
    grammar, supplement = load(root / GRAMMAR)
    for notice in grammar.notices:
        print(f"note: {notice}", file=sys.stderr)
    files = render(grammar, supplement, root / GRAMMAR)
    diffs = differences(root, files)
    if not diffs:
        return f"{len(files)} generated files are up to date with {grammar.tag}"
    if check:
        raise CodegenError(
            f"the tables are out of date; run `nox -s generate`\n\n{''.join(diffs)}".rstrip()
        )
    with staging(root) as staged:
        write_generated(staged, files)
        swap_in(root, staged)
    return f"rendered {len(files)} files from {grammar.tag}; {len(diffs)} changed"
