"""How a graph shows in a notebook: drawn where `dot` can do so quickly, and else as text."""

from base64 import b64encode
from collections.abc import Iterator
from html import escape

from spvtables._core.errors import SpirvError
from spvtables._core.limits import MAX_NOTEBOOK_ROWS
from spvtables._core.notebook import listing_html
from spvtables._graphs import dot
from spvtables._graphs.picture import Node, Picture, nodes_in

LINES_IN_A_BLOCK = 20
_SECONDS_FOR_DOT = 10


def picture_html(picture: Picture, title: str) -> str:
    nodes = list(nodes_in(picture.parts))
    if max(len(nodes), len(picture.arrows)) <= MAX_NOTEBOOK_ROWS:
        try:
            svg = dot.render(picture, "svg", timeout=_SECONDS_FOR_DOT)
        except (SpirvError, OSError):
            pass
        else:
            source = f"data:image/svg+xml;base64,{b64encode(svg).decode()}"
            return f'<img alt="{escape(title)}" src="{source}" style="max-width:100%">'
    lines = list(_as_text(picture, nodes))
    return listing_html(title, lines, len(lines))


def _as_text(picture: Picture, nodes: list[Node]) -> Iterator[str]:
    titles = {node.key: node.title for node in nodes}
    onward: dict[str, list[str]] = {node.key: [] for node in nodes}
    for arrow in picture.arrows:
        if arrow.kind != "merge":
            label = f" ({arrow.label})" * bool(arrow.label)
            onward[arrow.source].append(f"  -> {titles[arrow.target]}{label}")
    for node in nodes:
        yield node.title + f"  ; {node.note}" * bool(node.note)
        yield from (f"    {line}" for line in node.lines)
        yield from onward[node.key]
