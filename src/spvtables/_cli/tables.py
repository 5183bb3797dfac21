"""Aligned columns for people to read."""

from collections.abc import Iterable, Sequence

from spvtables._core.errors import printable

# One very long name must not widen every row.
_WIDEST_COLUMN = 60


def columns(rows: Iterable[Sequence[object]]) -> list[str]:
    """Indented lines. None is shown as a dash, and control characters are escaped."""
    cells = [["-" if cell is None else printable(str(cell)) for cell in row] for row in rows]
    widths = [min(max(map(len, column)), _WIDEST_COLUMN) for column in zip(*cells, strict=True)]
    return [f"  {'  '.join(map(str.ljust, row, widths))}".rstrip() for row in cells]
