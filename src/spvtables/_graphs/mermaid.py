"""Writes a picture as a Mermaid flowchart."""

import re
from collections.abc import Iterator

from spvtables._graphs.picture import (
    ARROW_COLORS,
    BOX_COLORS,
    NODE_COLORS,
    Box,
    Node,
    Picture,
    nodes_in,
)

# Mermaid reads HTML, Markdown, formulas, icons and "%%" comments even within quotes.
_SPECIAL = re.compile(r"[^\w %=.,()/+-]|%(?=%)|(?<![^\W_])_|_(?![^\W_])")
_ARROWS = {"back": "==>", "merge": "-.->"}


def write(picture: Picture) -> str:
    lines = list(_parts(picture.parts))
    by_kind: dict[str, list[str]] = {}
    for number, arrow in enumerate(picture.arrows):
        label = f'|"{_text(arrow.label)}"|' * bool(arrow.label)
        lines.append(f"{arrow.source} {_ARROWS.get(arrow.kind, '-->')}{label} {arrow.target}")
        by_kind.setdefault(arrow.kind, []).append(str(number))
    for kind, numbers in by_kind.items():
        if kind != "plain":
            lines.append(f"linkStyle {','.join(numbers)} stroke:{ARROW_COLORS[kind]}")
    for kind in dict.fromkeys(node.kind for node in nodes_in(picture.parts)):
        look = "stroke:#57606a,color:#000,font-family:monospace,text-align:left,white-space:nowrap"
        lines.append(f"classDef {kind} fill:{NODE_COLORS[kind]},{look}")
    direction = "LR" if picture.is_sideways else "TD"
    return "".join([f"flowchart {direction}\n", *(f"  {line}\n" for line in lines)])


def _parts(parts: list[Node | Box]) -> Iterator[str]:
    for part in parts:
        if isinstance(part, Node):
            title = f"<b>{_text(part.title)}</b> {_text(part.note)}".rstrip()
            yield f'{part.key}["{"<br/>".join([title, *map(_text, part.lines)])}"]:::{part.kind}'
            continue
        background, border = BOX_COLORS[part.kind]
        yield f'subgraph {part.key}["{_text(part.title)}"]'
        yield from (f"  {line}" for line in _parts(part.parts))
        yield "end"
        yield f"style {part.key} fill:{background},stroke:{border},color:{border}"


def _text(text: str) -> str:
    """It also takes any line with the words "direction TB" for a statement."""
    escaped = _SPECIAL.sub(lambda match: f"#{ord(match[0])};", text)
    return escaped.replace("direction ", "direction#32;")
