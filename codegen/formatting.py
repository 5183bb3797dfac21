"""Brings generated source into black's style, sparing black all that it can: it is the slow step."""

import hashlib
import os
import sys
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path

import black
from black.mode import TargetVersion

LINE_LENGTH = 100

_MODE = black.Mode(line_length=LINE_LENGTH, target_versions={TargetVersion.PY311})
# What black made of each text before. The folder may be deleted at any time.
_CACHE = Path(__file__).with_name("__pycache__") / f"black-{version('black')}-{LINE_LENGTH}"
_RESULTS: dict[str, str] = {}
_BETWEEN_CLASSES = "\n\n\n"


@dataclass(frozen=True)
class Brackets:
    """A call or a collection, which a template can lay out as black would leave it."""

    opening: str
    items: list["str | Brackets"]
    closing: str

    def __str__(self) -> str:
        is_single_tuple = len(self.items) == 1 and self.opening[-2:] in ("(", " (", "=(")
        return (
            f"{self.opening}{', '.join(map(str, self.items))}{',' * is_single_tuple}{self.closing}"
        )

    def laid_out(self, indent: int = 0, *, explode: bool = False, end: str = "") -> str:
        """On one line if it fits, or else with one item to a line."""
        if not explode and indent + len(f"{self}{end}") <= LINE_LENGTH:
            return f"{self}{end}"
        items = (
            each.laid_out(indent + 4, end=",") if isinstance(each, Brackets) else f"{each},"
            for each in self.items
        )
        lines = [self.opening, *(f"    {item}" for item in items), self.closing + end]
        return f"\n{' ' * indent}".join(lines)


def brackets(items: Iterable[str | Brackets], opening: str, closing: str) -> Brackets:
    return Brackets(opening, list(items), closing)


def quoted(text: str) -> str:
    """A string literal, with the quotes that black prefers."""
    literal = ascii(text)
    return literal if '"' in text else f'"{literal[1:-1]}"'


def formatted(sources: dict[str, str], laid_out: set[str]) -> dict[str, str]:
    """Files in `laid_out` have black's style already, but for classes with too long a line."""
    parts = {
        path: text.split(_BETWEEN_CLASSES) if path in laid_out else [text]
        for path, text in sources.items()
    }
    results = _through_black(
        {
            part
            for path in parts
            for part in parts[path]
            if path not in laid_out or _is_too_wide_a_class(part)
        }
    )
    return {
        path: _BETWEEN_CLASSES.join(results.get(part, part).rstrip("\n") for part in parts[path])
        + "\n"
        for path in sorted(parts)
    }


def _is_too_wide_a_class(part: str) -> bool:
    return part.startswith("class ") and max(map(len, part.splitlines())) > LINE_LENGTH


def _through_black(texts: set[str]) -> dict[str, str]:
    for text in texts - _RESULTS.keys():
        with suppress(OSError):
            _RESULTS[text] = _cache_file(text).read_text(encoding="utf-8")
    # The longest start first, side by side.
    if missing := sorted(texts - _RESULTS.keys(), key=len, reverse=True):
        with ProcessPoolExecutor() as pool:
            outputs = pool.map(partial(black.format_str, mode=_MODE), missing)
            for text, output in zip(missing, outputs, strict=True):
                _remember(text, output)
    return {text: _RESULTS[text] for text in texts}


def _cache_file(text: str) -> Path:
    return _CACHE / hashlib.sha256(text.encode()).hexdigest()


def _remember(text: str, output: str) -> None:
    _RESULTS[text] = output
    if not sys.dont_write_bytecode:
        with suppress(OSError):
            _CACHE.mkdir(parents=True, exist_ok=True)
            unfinished = _cache_file(text).with_suffix(f".{os.getpid()}")
            unfinished.write_text(output, encoding="utf-8")
            unfinished.replace(_cache_file(text))
