"""Writes a picture in Graphviz's language, and has the program `dot` draw it."""

import shutil
import subprocess
from collections.abc import Iterator
from html import escape

from spvtables._core.errors import SpirvError, printable
from spvtables._core.limits import MAX_SHOWN_LINE
from spvtables._graphs.picture import (
    ARROW_COLORS,
    BOX_COLORS,
    NODE_COLORS,
    Arrow,
    Box,
    Node,
    Picture,
)

# Graphviz has the measures of these two fonts built in, so text fits its box on any machine.
# Without `newrank`, it orders the blocks of each box apart from the rest, and loops turn over.
_DEFAULTS = (
    'graph [fontname="Helvetica", fontsize=12, labeljust=l, newrank=true, nodesep=0.3, ranksep=0.25];',
    'node [shape=plain, fontname="Courier", fontsize=10];',
    'edge [fontname="Helvetica", fontsize=10, arrowsize=0.7];',
)
_ARROW_STYLES = {"back": ", penwidth=1.8", "merge": ", style=dashed"}
_GREY = "#57606a"
_COMMENT_COLOR = "#1a7f37"
_MISSING = (
    "drawing a picture needs Graphviz's program `dot`, which is not on the PATH; install the "
    "package graphviz with apt, brew, winget or conda, or write a .dot or .mmd file instead"
)


def write(picture: Picture) -> str:
    direction = ["rankdir=LR;"] * picture.is_sideways
    lines = [*_DEFAULTS, *direction, *_parts(picture.parts), *map(_arrow, picture.arrows)]
    return "".join(["digraph {\n", *(f"  {line}\n" for line in lines), "}\n"])


def render(picture: Picture, format: str, *, timeout: float | None = None) -> bytes:
    """The picture as "svg", "png" or "pdf". Raises SpirvError if `dot` is missing or fails."""
    program = shutil.which("dot")
    if program is None:
        raise SpirvError(_MISSING)
    text = write(picture).encode()
    try:
        done = subprocess.run(
            [program, f"-T{format}"], input=text, capture_output=True, timeout=timeout
        )
    except subprocess.TimeoutExpired:
        raise SpirvError(f"dot did not finish in {timeout} seconds") from None
    if done.returncode:
        said = printable(done.stderr.decode(errors="replace").strip(), MAX_SHOWN_LINE)
        raise SpirvError(f"dot failed with status {done.returncode}" + f": {said}" * bool(said))
    return done.stdout


def _parts(parts: list[Node | Box]) -> Iterator[str]:
    for part in parts:
        if isinstance(part, Node):
            yield f"{part.key} [label=<{_table(part)}>];"
            continue
        background, border = BOX_COLORS[part.kind]
        title = f"<B>{_text(part.title)}</B>" if part.kind == "function" else _text(part.title)
        yield f"subgraph cluster_{part.key} {{"
        yield f'  label=<{title}>; style="rounded,filled"; fillcolor="{background}";'
        yield f'  color="{border}"; fontcolor="{border}";'
        yield from (f"  {line}" for line in _parts(part.parts))
        yield "}"


def _table(node: Node) -> str:
    title = f"<B>{_text(node.title)}</B>"
    if node.note:
        title += _colored(_text(f"  {node.note}"), _GREY)
    rows = [f'<TD ALIGN="LEFT" BGCOLOR="{NODE_COLORS[node.kind]}">{title}</TD>']
    if node.lines:
        rows.append(f'<TD ALIGN="LEFT" BALIGN="LEFT">{"".join(map(_line, node.lines))}</TD>')
    style = ' STYLE="dashed"' * (node.kind == "unreached")
    return (
        f'<TABLE BORDER="1" CELLBORDER="0" CELLSPACING="0" CELLPADDING="4" COLOR="{_GREY}" '
        f'BGCOLOR="white"{style}>{"".join(f"<TR>{row}</TR>" for row in rows)}</TABLE>'
    )


def _line(line: str) -> str:
    text = _colored(_text(line), _COMMENT_COLOR) if line.startswith(";") else _text(line)
    return f"{text}<BR/>\n"


def _arrow(arrow: Arrow) -> str:
    color = ARROW_COLORS[arrow.kind]
    # An arrow's label holds numbers and fixed words, and nothing else from the module.
    label = f', label="{arrow.label}", fontcolor="{color}"' * bool(arrow.label)
    style = _ARROW_STYLES.get(arrow.kind, "") + f", minlen={arrow.drop}" * (arrow.drop > 1)
    return f'{arrow.source} -> {arrow.target} [color="{color}"{label}{style}];'


def _colored(markup: str, color: str) -> str:
    return f'<FONT COLOR="{color}">{markup}</FONT>'


def _text(text: str) -> str:
    """Even in such a label, `dot` expands "\\N", and it drops a text that is only "]"."""
    return escape(text).replace("\\", "\\\\").replace("]", "&#93;")
