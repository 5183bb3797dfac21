"""What a picture shows, apart from the language that it is written in.

Every text here is printable and short, but it is not yet escaped. A key is safe as it stands.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

# For each kind of box: the colour of its background, and that of its border and title.
BOX_COLORS = {
    "function": ("#ffffff", "#57606a"),
    "selection": ("#f1f6fd", "#3b6fb6"),
    "switch": ("#f7f2fc", "#7c4dae"),
    "loop": ("#fff8ea", "#a8690b"),
}
# For each kind of node, the colour behind its title.
NODE_COLORS = {"plain": "#e4e8ec", "entry": "#c9ebcf", "exit": "#f8d7d3", "unreached": "#ffffff"}
# A "back" arrow closes a loop. A "merge" arrow is no branch: it points past a construct.
ARROW_COLORS = {
    "plain": "#424a53",
    "true": "#1a7f37",
    "false": "#c62828",
    "case": "#7c4dae",
    "back": "#a8690b",
    "merge": "#9aa3ad",
}


@dataclass
class Node:
    key: str
    kind: str
    title: str
    note: str = ""
    lines: list[str] = field(default_factory=list)


@dataclass
class Box:
    key: str
    kind: str
    title: str
    parts: list[Node | Box] = field(default_factory=list)


@dataclass
class Arrow:
    """`drop` is the number of rows by which its target should stand below its source."""

    source: str
    target: str
    kind: str = "plain"
    label: str = ""
    drop: int = 1


@dataclass
class Picture:
    parts: list[Node | Box] = field(default_factory=list)
    arrows: list[Arrow] = field(default_factory=list)
    is_sideways: bool = False


def nodes_in(parts: list[Node | Box]) -> Iterator[Node]:
    """Boxes nest no deeper than `MAX_DRAWN_DEPTH`, so recursion is safe here and in the writers."""
    for part in parts:
        yield from nodes_in(part.parts) if isinstance(part, Box) else [part]
