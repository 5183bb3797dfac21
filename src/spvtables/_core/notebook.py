"""The HTML that a notebook shows. All text is escaped here."""

import re
from collections.abc import Sequence
from html import escape

from spvtables._core.errors import printable
from spvtables._core.limits import MAX_NOTEBOOK_ROWS, MAX_SHOWN_LINE

# Middle tones, which can be read in a light theme and in a dark one.
COLORS = {
    "comment": "#848d97",
    "string": "#2e9e4f",
    "id": "#b7791f",
    "opcode": "#3f86d9",
    "error": "#e5484d",
    "warning": "#b7791f",
    "success": "#2e9e4f",
}
_TOKEN = re.compile(
    r'(?P<comment>;.*)|(?P<string>"(?:\\.|[^"\\])*"?)|(?P<id>%\w+)|(?P<opcode>\bOp[A-Z]\w*)|.\w*'
)


def colored(text: str, role: str | None) -> str:
    return f'<span style="color:{COLORS[role]}">{escape(text)}</span>' if role else escape(text)


def assembly_html(line: str) -> str:
    tokens = _TOKEN.finditer(printable(line, MAX_SHOWN_LINE))
    return "".join(colored(token[0], token.lastgroup) for token in tokens)


def preformatted(rows: Sequence[str]) -> str:
    """`rows` are HTML already. The classes keep MathJax from reading "$" as a formula."""
    body = "\n".join(rows)
    return f'<pre class="tex2jax_ignore mathjax_ignore" style="line-height:1.3">{body}</pre>'


def listing_html(title: str, lines: Sequence[str], total: int) -> str:
    """A title above the first of `total` lines of assembly."""
    rows = list(map(assembly_html, lines[:MAX_NOTEBOOK_ROWS]))
    if total > len(rows):
        rows.append(colored(f"... and {total - len(rows):,} more", "comment"))
    return preformatted([f"<b>{escape(title.removeprefix('<').removesuffix('>'))}</b>", *rows])
